import type { Grid, GridChange } from "../../../../../api";
import { cellAt, singleSlot, selectedCells, slotsOf, type Selection } from "./selection";

/** Changes that make one gesture, and what is selected after them. */
export interface ReshapePlan {
  changes: GridChange[];
  selection?: Selection;
}

/** Plans a change to the table. It returns null where the change does not apply. */
export type Reshape = (grid: Grid, selection: Selection) => ReshapePlan | null;

const insert =
  (axis: "row" | "column", after: boolean): Reshape =>
  (grid, selection) => {
    const span = axis === "row" ? "rows" : "columns";
    const edges = selectedCells(grid, selection).map(
      (cell) => cell[axis] + (after ? cell[span] : 0),
    );
    const outermost = after ? Math.max(...edges) : Math.min(...edges);
    const before = edges.length === 0 ? 0 : outermost;
    const [row, column] = selection.anchor;
    return {
      changes: [{ kind: `insert_${axis}`, before }],
      selection: singleSlot(axis === "row" ? [before, column] : [row, before]),
    };
  };

export const RESHAPES = {
  rowAbove: insert("row", false),
  rowBelow: insert("row", true),
  columnLeft: insert("column", false),
  columnRight: insert("column", true),
  removeRows: (grid, selection) => {
    const { top, left, bottom } = slotsOf(selection);
    if (bottom - top + 1 >= grid.rows) return null;
    return {
      changes: [{ kind: "remove_rows", from: top, to: bottom }],
      selection: singleSlot([top, left]),
    };
  },
  removeColumns: (grid, selection) => {
    const { top, left, right } = slotsOf(selection);
    if (right - left + 1 >= grid.columns) return null;
    return {
      changes: [{ kind: "remove_columns", from: left, to: right }],
      selection: singleSlot([top, left]),
    };
  },
  merge: (grid, selection) => {
    if (selectedCells(grid, selection).length < 2) return null;
    const { top, left, bottom, right } = slotsOf(selection);
    return {
      changes: [{ kind: "merge", from: [top, left], to: [bottom, right] }],
      selection: singleSlot([top, left]),
    };
  },
  split: (grid, { anchor }) => {
    const cell = cellAt(grid, anchor);
    if (!cell || cell.rows * cell.columns === 1) return null;
    const { row, column } = cell;
    return { changes: [{ kind: "split", row, column }], selection: singleSlot([row, column]) };
  },
} satisfies Record<string, Reshape>;

export const clear: Reshape = (grid, selection) => ({
  changes: selectedCells(grid, selection)
    .filter(({ content }) => content !== "")
    .map(({ row, column }) => ({ kind: "set_content", row, column, content: "" })),
});

/** Writes rows of texts from the selection's top left corner on, and selects them. */
export const paste =
  (texts: string[][]): Reshape =>
  (_grid, selection) => {
    const { top: row, left: column } = slotsOf(selection);
    const width = Math.max(...texts.map((cells) => cells.length));
    return {
      changes: [{ kind: "paste", row, column, texts }],
      selection: { anchor: [row, column], head: [row + texts.length - 1, column + width - 1] },
    };
  };
