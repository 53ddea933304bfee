// The operating system's window around the page.

import { getCurrentWebview } from "@tauri-apps/api/webview";
import { getCurrentWindow } from "@tauri-apps/api/window";

export const setWindowTitle = (title: string) => getCurrentWindow().setTitle(title);

/** Sets the theme of the window's frame. Null follows the system. */
export const setWindowTheme = (theme: "light" | "dark" | null) =>
  getCurrentWindow().setTheme(theme);

/** Closes the window at once, without asking the listener of `onCloseRequest`. */
export const closeWindow = () => getCurrentWindow().destroy();

/** Tauri adds a listener asynchronously, but an effect must return its cleanup at once. */
function unsubscriber(listening: Promise<() => void>): () => void {
  return () => void listening.then((stop) => stop());
}

/** Keeps the window open unless `mayClose` agrees. Returns a function that stops listening. */
export function onCloseRequest(mayClose: () => Promise<boolean>): () => void {
  return unsubscriber(
    getCurrentWindow().onCloseRequested(async (event) => {
      if (!(await mayClose())) event.preventDefault();
    }),
  );
}

interface FileDragListener {
  onHover: (isHovering: boolean) => void;
  onDrop: (path: string) => void;
}

/** Reports a file that is dragged over the window. Returns a function that stops listening. */
export function onFileDrag({ onHover, onDrop }: FileDragListener): () => void {
  return unsubscriber(
    getCurrentWebview().onDragDropEvent(({ payload }) => {
      if (payload.type === "over") return;
      // Dragging selected text raises these events too, with no path.
      const path = payload.type === "leave" ? undefined : payload.paths[0];
      onHover(payload.type === "enter" && path !== undefined);
      if (payload.type === "drop" && path !== undefined) onDrop(path);
    }),
  );
}
