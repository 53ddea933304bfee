/** A ref for the current row of a list, which brings it into view when it becomes so. */
export function reveal(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: "nearest" });
}
