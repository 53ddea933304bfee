/** A ref callback that scrolls its element into view when it is attached. */
export function scrollIntoView(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: "nearest" });
}
