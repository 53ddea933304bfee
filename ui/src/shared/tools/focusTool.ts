/**
 * Moves the focus from a field to the tool, so that keys are shortcuts again and Ctrl+Z undoes a
 * change, not the typing.
 */
export function focusTool(): void {
  document.querySelector<HTMLElement>(".tool-body")?.focus({ preventScroll: true });
}
