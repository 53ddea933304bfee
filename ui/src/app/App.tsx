import { useEffect } from "react";
import { isServed } from "../platform";
import { useCommands } from "../commands";
import { listenForShortcuts } from "../commands/registry";
import { Toaster } from "../components/Toaster";
import { useText } from "../i18n";
import { StartScreen } from "../screens/start/StartScreen";
import { setPreferences, showDialog, toastError, useSession } from "../state";
import { quit, useSaveBeforeLeaving } from "./closing";
import { Dialogs } from "./Dialogs";
import { strings } from "./strings";
import { useAppearance, useFileDrop } from "./windowHooks";
import { Workspace } from "./Workspace";

function toggleTheme(): void {
  const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  setPreferences({ theme }).catch(toastError);
}

export function App() {
  const text = useText(strings);
  const workspace = useSession((session) => session.workspace);
  const dropping = useFileDrop();
  useAppearance();
  useSaveBeforeLeaving();
  useEffect(() => listenForShortcuts(), []);
  const group = text.general;
  useCommands([
    {
      id: "palette",
      group,
      title: text.palette,
      keys: ["Mod+k"],
      whileTyping: true,
      palette: false,
      run: () => showDialog({ kind: "palette" }),
    },
    {
      id: "shortcuts",
      group,
      title: text.shortcuts,
      keys: ["?"],
      run: () => showDialog({ kind: "shortcuts" }),
    },
    {
      id: "settings",
      group,
      title: text.settings,
      keys: ["Mod+,"],
      run: () => showDialog({ kind: "settings" }),
    },
    {
      id: "open",
      enabled: !isServed,
      group,
      title: text.open,
      keys: ["Mod+o"],
      run: () => showDialog({ kind: "open" }),
    },
    { id: "theme", group, title: text.toggleTheme, run: toggleTheme },
    {
      id: "quit",
      group,
      enabled: !isServed,
      title: text.quit,
      keys: ["Mod+q"],
      whileTyping: true,
      run: quit,
    },
  ]);
  return (
    <>
      {workspace === null ? (
        <>
          <StartScreen />
          <Dialogs />
        </>
      ) : (
        <Workspace key={workspace} />
      )}
      {dropping && <div className="drop-target">{text.drop}</div>}
      <Toaster />
    </>
  );
}
