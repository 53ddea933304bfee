/** Whether a label editor has the focus. */
export const isEditing = () => document.activeElement?.matches(".cm-content") ?? false;

/** Gives the keys back to the screen's shortcuts, if a label editor has them. */
export function leaveEditor(): void {
  if (!isEditing()) return;
  (document.activeElement as HTMLElement).blur();
  // WebKit goes on typing into a blurred editable element that still holds the selection.
  getSelection()?.removeAllRanges();
}
