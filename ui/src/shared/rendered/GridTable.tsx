import type { ComponentProps, ReactNode } from "react";
import type { Grid, GridCell } from "../../api";
import { useText } from "../../i18n";
import { Problem } from "./Problem";
import { strings } from "./strings";

const MAX_SLOTS = 10_000;

/** A table with longer markup is too slow to lay out at every key, so it waits for a pause in the typing. */
export const MAX_LIVE_TABLE_LENGTH = 3000;
export const LARGE_TABLE_DELAY_MS = 1500;

export const isDrawable = ({ rows, columns }: Grid) => rows * columns <= MAX_SLOTS;

interface GridTableProps extends Omit<ComponentProps<"table">, "children"> {
  grid: Grid;
  head?: ReactNode;
  rowHead?: (row: number) => ReactNode;
  /** Draws one `td`. */
  children: (cell: GridCell, index: number) => ReactNode;
}

export function GridTable({ grid, head, rowHead, children, ...table }: GridTableProps) {
  const text = useText(strings);
  if (!isDrawable(grid)) return <Problem>{text.tooLarge(grid.rows, grid.columns)}</Problem>;
  const rows = Array.from({ length: grid.rows }, (): ReactNode[] => []);
  grid.cells.forEach((cell, index) => rows[cell.row]?.push(children(cell, index)));
  return (
    <table className="cell-table" {...table}>
      {head}
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {rowHead?.(row)}
            {cells}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
