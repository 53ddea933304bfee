import { getCurrentWebview } from "@tauri-apps/api/webview";
import { getCurrentWindow } from "@tauri-apps/api/window";
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { toastError } from "../components";
import { LANGUAGE_TAGS, useLocale } from "../i18n";
import { closeDialog, openWorkspace, showDialog, useSession, OPENED_EXTENSIONS } from "../state";

const APP_NAME = "Errata";

export function stopOnCleanup(listening: Promise<() => void>): () => void {
  return () => void listening.then((stop) => stop());
}

export function useAppearance(): void {
  const locale = useLocale();
  const theme = useSession((session) => session.preferences.theme);
  const frameTheme = useRef("system");
  useLayoutEffect(() => {
    document.documentElement.lang = LANGUAGE_TAGS[locale];
  }, [locale]);
  useLayoutEffect(() => {
    const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
    const apply = () => {
      const system = systemIsDark.matches ? "dark" : "light";
      document.documentElement.dataset.theme = theme === "system" ? system : theme;
    };
    apply();
    if (frameTheme.current !== theme) {
      frameTheme.current = theme;
      getCurrentWindow()
        .setTheme(theme === "system" ? null : theme)
        .catch(toastError);
    }
    systemIsDark.addEventListener("change", apply);
    return () => systemIsDark.removeEventListener("change", apply);
  }, [theme]);
}

function setTitle(title: string): void {
  document.title = title;
  getCurrentWindow().setTitle(title).catch(toastError);
}

export function useWindowTitle(workspaceName: string | undefined): void {
  useEffect(() => {
    if (workspaceName === undefined) return;
    setTitle(`${workspaceName} – ${APP_NAME}`);
    return () => setTitle(APP_NAME);
  }, [workspaceName]);
}

function takeDropped(path: string): void {
  if (OPENED_EXTENSIONS.some((extension) => path.toLowerCase().endsWith(`.${extension}`))) {
    openWorkspace(path).then(closeDialog, toastError);
  } else {
    showDialog({ kind: "import", path });
  }
}

/** Opens or imports what is dropped on the window. True while something is held over it. */
export function useFileDrop(): boolean {
  const [hovering, setHovering] = useState(false);
  useEffect(() => {
    const listening = getCurrentWebview().onDragDropEvent(({ payload }) => {
      if (payload.type === "over") return;
      // Dragging selected text raises these events too, with no path.
      const path = payload.type === "leave" ? undefined : payload.paths[0];
      setHovering(payload.type === "enter" && path !== undefined);
      if (payload.type === "drop" && path !== undefined) takeDropped(path);
    });
    return stopOnCleanup(listening);
  }, []);
  return hovering;
}
