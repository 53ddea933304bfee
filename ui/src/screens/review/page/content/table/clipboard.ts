// A range of cells as spreadsheets put it on the clipboard: tabs between cells, and a line for each row.

import type { Grid } from "../../../../../api";
import { cellAt, slotsOf, type Selection } from "./selection";

/** A cell in quotes, which may hold tabs and line ends, or else a plain one; and then what ends it. */
const CELL = /(?:"((?:[^"]|"")*)"|([^\t\n]*))(\t|\n)/gy;

/** The rows of a pasted range. Null for plain text, which is typed into the one cell. */
export function parseRange(pasted: string): string[][] | null {
  const text = pasted.replaceAll("\r\n", "\n").replace(/\n$/, "");
  if (!/[\t\n]/.test(text)) return null;
  const rows: string[][] = [];
  let cells: string[] = [];
  for (const [, quoted, plain = "", end] of `${text}\n`.matchAll(CELL)) {
    cells.push(quoted?.replaceAll('""', '"') ?? plain);
    if (end === "\n") {
      rows.push(cells);
      cells = [];
    }
  }
  return rows;
}

/** The selected cells' texts. A merged cell's text is in its first slot. */
export function formatRange(grid: Grid, selection: Selection): string {
  const { top, left, bottom, right } = slotsOf(selection);
  const between = (first: number, last: number) =>
    Array.from({ length: last - first + 1 }, (_, index) => first + index);
  const textAt = (row: number, column: number) => {
    const cell = cellAt(grid, [row, column]);
    const text = cell?.row === row && cell.column === column ? cell.text : "";
    return /[\t\n]|^"/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const line = (row: number) => between(left, right).map((column) => textAt(row, column));
  return between(top, bottom)
    .map((row) => line(row).join("\t"))
    .join("\n");
}
