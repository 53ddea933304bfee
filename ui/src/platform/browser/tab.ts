// A browser's tab, in place of the system's window. It has no frame to theme, and is told no paths.

export const setWindowTitle = () => Promise.resolve();
export const setWindowTheme = () => Promise.resolve();

/** A dropped file is on the wrong machine. Refusing it keeps the browser from leaving the page for it. */
export function onFileDrag(): () => void {
  const listening = new AbortController();
  const refuse = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.dataTransfer.dropEffect = "none";
  };
  addEventListener("dragover", refuse, { signal: listening.signal });
  addEventListener("drop", refuse, { signal: listening.signal });
  return () => listening.abort();
}
