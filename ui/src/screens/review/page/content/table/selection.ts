import type { Grid, GridCell } from "../../../../../api";

/** A position in the grid: its row and its column. */
export type Slot = [number, number];

/** Typing goes to the anchor's cell. The head is the corner that moves. */
export interface Selection {
  anchor: Slot;
  head: Slot;
}

/** Both ends are included. */
export interface Area {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

export const singleSlot = (slot: Slot): Selection => ({ anchor: slot, head: slot });

export const overlaps = (cell: GridCell, { top, left, bottom, right }: Area) =>
  cell.row <= bottom &&
  cell.row + cell.rows > top &&
  cell.column <= right &&
  cell.column + cell.columns > left;

export const cellAt = (grid: Grid, [top, left]: Slot) =>
  grid.cells.find((cell) => overlaps(cell, { top, left, bottom: top, right: left }));

export const clampToGrid = ({ rows, columns }: Grid, [row, column]: Slot): Slot => [
  Math.max(0, Math.min(row, rows - 1)),
  Math.max(0, Math.min(column, columns - 1)),
];

/** The slots between the selection's corners, which may cut through merged cells. */
export const slotsOf = ({ anchor, head }: Selection): Area => ({
  top: Math.min(anchor[0], head[0]),
  left: Math.min(anchor[1], head[1]),
  bottom: Math.max(anchor[0], head[0]),
  right: Math.max(anchor[1], head[1]),
});

export function selectedCells(grid: Grid, selection: Selection): GridCell[] {
  const area = slotsOf(selection);
  return grid.cells.filter((cell) => overlaps(cell, area));
}

/** The slot just past the cell at `slot`, or `slot` itself at the table's edge. */
export function step(grid: Grid, slot: Slot, [down, right]: Slot): Slot {
  const cell = cellAt(grid, slot);
  if (!cell) return slot;
  const past = (at: number, by: number, start: number, span: number, count: number) => {
    const next = by > 0 ? start + span : start - 1;
    return by === 0 || next < 0 || next >= count ? at : next;
  };
  return [
    past(slot[0], down, cell.row, cell.rows, grid.rows),
    past(slot[1], right, cell.column, cell.columns, grid.columns),
  ];
}

/** The next or the previous cell in reading order. */
export function adjacentCell(grid: Grid, slot: Slot, by: 1 | -1): Slot {
  const cell = cellAt(grid, slot);
  const next = cell && grid.cells[grid.cells.indexOf(cell) + by];
  return next ? [next.row, next.column] : slot;
}
