/** Leaves the field, so that keys are shortcuts again and Ctrl+Z undoes a change, not the typing. */
export function leaveField(): void {
  document.querySelector<HTMLElement>(".curate-body")?.focus({ preventScroll: true });
}
