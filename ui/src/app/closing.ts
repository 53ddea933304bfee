// Guards against losing unsaved typing when the window is closed or the page is reloaded.

import { useEffect } from "react";
import { flushPendingSaves, hasUnsavedWork, toCallError } from "../api";
import { isTyping, matches } from "../commands";
import { keyQueue } from "../commands/registry";
import { currentText } from "../i18n";
import { closeWindow, isServed, onCloseRequest } from "../platform";
import { requireSaved, toast, toastError } from "../state";
import { strings } from "./strings";

/** Stores what was typed. If that fails, it shows why and returns false. */
async function mayClose(): Promise<boolean> {
  try {
    await keyQueue.emptied();
    await requireSaved();
    return true;
  } catch (error) {
    const action = { label: currentText(strings).closeAnyway, run: closeWindow };
    toast(currentText(toCallError(error).localised), { error: true, action });
    return false;
  }
}

export async function quit(): Promise<void> {
  if (await mayClose()) await closeWindow();
}

const isReloadKey = (event: KeyboardEvent) =>
  ["F5", "BrowserRefresh"].includes(event.key) ||
  // A webview matches the key code, which is R's whatever the keyboard layout types there.
  ((event.ctrlKey || event.metaKey) && !event.altKey && event.keyCode === "R".charCodeAt(0)) ||
  matches("Mod+r", event);

/**
 * Makes the reload keys save instead. The window follows the workspace by itself, so a reload would
 * only lose open forms.
 */
function saveInsteadOfReloading(event: KeyboardEvent): void {
  if (!isReloadKey(event)) return;
  event.preventDefault();
  requireSaved().catch(toastError);
}

/** The webview's menu offers Reload, except in a field or on a selection. */
function hideMenuWithReload(event: MouseEvent): void {
  const selection = getSelection();
  const isOnSelection =
    selection?.isCollapsed === false && selection.containsNode(event.target as Node, true);
  if (!isTyping(event.target) && !isOnSelection) event.preventDefault();
}

/** A browser does not wait for a save. It asks the person, and meanwhile the save goes on. */
function askIfUnsaved(event: BeforeUnloadEvent): void {
  if (!hasUnsavedWork()) return;
  event.preventDefault();
  void flushPendingSaves();
}

/** Keeps the window open while it holds typing that could not be saved. */
export function useSaveBeforeLeaving(): void {
  useEffect(() => (isServed ? undefined : onCloseRequest(mayClose)), []);
  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    if (isServed) addEventListener("beforeunload", askIfUnsaved, options);
    else {
      addEventListener("keydown", saveInsteadOfReloading, options);
      addEventListener("contextmenu", hideMenuWithReload, options);
    }
    return () => listening.abort();
  }, []);
}
