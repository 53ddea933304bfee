import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { LANGUAGE_TAGS } from "../i18n";
import { onFileDrag, setWindowTheme, setWindowTitle } from "../platform";
import {
  closeDialog,
  OPENED_EXTENSIONS,
  openWorkspace,
  showDialog,
  toastError,
  useLocale,
  useSession,
} from "../state";

const APP_NAME = "Errata";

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
      setWindowTheme(theme === "system" ? null : theme).catch(toastError);
    }
    systemIsDark.addEventListener("change", apply);
    return () => systemIsDark.removeEventListener("change", apply);
  }, [theme]);
}

function setTitle(title: string): void {
  document.title = title;
  setWindowTitle(title).catch(toastError);
}

export function useWindowTitle(workspaceName: string | undefined): void {
  useEffect(() => {
    if (workspaceName === undefined) return;
    setTitle(`${workspaceName} – ${APP_NAME}`);
    return () => setTitle(APP_NAME);
  }, [workspaceName]);
}

function openDropped(path: string): void {
  if (OPENED_EXTENSIONS.some((extension) => path.toLowerCase().endsWith(`.${extension}`))) {
    openWorkspace(path).then(closeDialog, toastError);
  } else {
    showDialog({ kind: "import", path });
  }
}

/** Opens or imports what is dropped on the window. True while something is held over it. */
export function useFileDrop(): boolean {
  const [hovering, setHovering] = useState(false);
  useEffect(() => onFileDrag({ onHover: setHovering, onDrop: openDropped }), []);
  return hovering;
}
