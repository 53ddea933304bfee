import { memo, useEffect, useRef, type MouseEvent } from "react";
import type { Grid, GridCell } from "../../../../../api";
import { useText } from "../../../../../i18n";
import type { GridModel } from "./GridModel";
import { GridTable } from "../../../../../shared/rendered/GridTable";
import { cellAt, overlaps, slotsOf, clampToGrid, type Selection, type Slot } from "./selection";
import { strings } from "./strings";

type CellProps = Omit<GridCell, "content" | "origin"> & {
  selected: boolean;
  current: boolean;
  doubted: boolean;
};

const Cell = memo(function Cell({ row, column, rows, columns, text, ...is }: CellProps) {
  return (
    <td
      rowSpan={rows}
      colSpan={columns}
      data-row={row}
      data-column={column}
      aria-selected={is.selected}
      aria-current={is.current || undefined}
      data-doubted={is.doubted || undefined}
    >
      {text}
    </td>
  );
});

/** What a pointer selects: a cell, or from a heading its whole row or column. */
function pointedAt(grid: Grid, { target }: MouseEvent): Selection | undefined {
  const { row, column } = (target as Element).closest<HTMLElement>("td, th")?.dataset ?? {};
  if (row === undefined && column === undefined) return undefined;
  const corner = (open: number): Slot =>
    clampToGrid(grid, [Number(row ?? open), Number(column ?? open)]);
  return { anchor: corner(0), head: corner(Infinity) };
}

interface EditableGridProps {
  model: GridModel;
  grid: Grid;
  selection: Selection;
  doubtedCell?: GridCell;
  onPoint: () => void;
}

export const EditableGrid = memo(function EditableGrid(props: EditableGridProps) {
  const { model, grid, selection, doubtedCell, onPoint } = props;
  const text = useText(strings);
  const table = useRef<HTMLTableElement>(null);
  const dragging = useRef(false);
  const area = slotsOf(selection);
  const current = cellAt(grid, selection.anchor);
  const { row, column } = cellAt(grid, selection.head) ?? {};

  useEffect(() => {
    if (dragging.current || !table.current?.parentElement?.matches(":focus-within")) return;
    table.current
      .querySelector(`td[data-row="${row}"][data-column="${column}"]`)
      ?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [row, column]);

  // The doubted cell comes into view, unless the person is working in the grid.
  useEffect(() => {
    if (table.current?.parentElement?.matches(":focus-within")) return;
    table.current
      ?.querySelector("[data-doubted]")
      ?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [doubtedCell]);

  useEffect(() => {
    const drop = () => (dragging.current = false);
    window.addEventListener("mouseup", drop);
    return () => window.removeEventListener("mouseup", drop);
  }, []);

  const point = (event: MouseEvent, extend: boolean) => {
    const pointed = pointedAt(grid, event);
    if (pointed) model.select((_, { anchor }) => (extend ? { ...pointed, anchor } : pointed));
  };
  const head = (
    <thead>
      <tr>
        <th aria-hidden />
        {Array.from({ length: grid.columns }, (_, at) => (
          <th key={at} data-column={at} data-selected={area.left <= at && at <= area.right}>
            {at + 1}
          </th>
        ))}
      </tr>
    </thead>
  );
  return (
    <GridTable
      ref={table}
      grid={grid}
      role="grid"
      aria-label={text.table}
      aria-multiselectable
      head={head}
      rowHead={(at) => (
        <th scope="row" data-row={at} data-selected={area.top <= at && at <= area.bottom}>
          {at + 1}
        </th>
      )}
      onMouseDown={(event) => {
        event.preventDefault();
        onPoint();
        dragging.current = event.button === 0;
        point(event, event.shiftKey);
      }}
      onMouseOver={(event) => dragging.current && point(event, true)}
      onDoubleClick={({ target }) => (target as Element).closest("td") && model.open(true)}
    >
      {(cell) => (
        <Cell
          key={cell.column}
          {...cell}
          selected={overlaps(cell, area)}
          current={cell === current}
          doubted={cell.row === doubtedCell?.row && cell.column === doubtedCell.column}
        />
      )}
    </GridTable>
  );
});
