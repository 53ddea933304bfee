import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useLayoutEffect, useMemo, useRef } from "react";
import type { MouseEvent } from "react";
import { useOperation } from "../../api";
import type { Filter, Query } from "../../api";
import { isTyping } from "../../commands";
import { ErrorCallout } from "../../components";
import { useText } from "../../i18n";
import { SampleCells } from "./SampleRow";
import { strings } from "./strings";
import { TableHeader } from "./TableHeader";
import type { Table } from "./useTable";
import { useTableCommands } from "./useTableCommands";

const HEADER_HEIGHT = 30;
const LINE_HEIGHT = 18;
const ROW_PADDING = 13;
/** Rows are read in blocks, a block ahead each way, so scrolling seldom meets one unread. */
const BLOCK = 25;

function useRows(ids: readonly string[], first: number, last: number, filter: Filter = {}) {
  const start = Math.max(0, Math.floor(first / BLOCK) - 1) * BLOCK;
  const end = (Math.floor(last / BLOCK) + 2) * BLOCK;
  const { data, error } = useOperation(
    "rows",
    { ids: ids.slice(start, end), run: filter.run ?? null, judge: filter.judge },
    { keepPrevious: true },
  );
  const rows = useMemo(() => new Map(data?.map((row) => [row.id, row])), [data]);
  return { rows, error };
}

export function SampleTable({
  query,
  table,
  lines,
}: {
  query: Query;
  table: Table;
  lines: number;
}) {
  const text = useText(strings);
  const grid = useRef<HTMLDivElement>(null);
  const rowHeight = lines * LINE_HEIGHT + ROW_PADDING;
  const { ids, cursor, editing } = table;
  const virtualizer = useVirtualizer({
    count: ids.length,
    getScrollElement: () => grid.current,
    estimateSize: () => rowHeight,
    overscan: 4,
    scrollMargin: HEADER_HEIGHT,
    scrollPaddingStart: HEADER_HEIGHT,
  });
  const items = virtualizer.getVirtualItems();
  const { rows, error } = useRows(
    ids,
    items[0]?.index ?? 0,
    items.at(-1)?.index ?? 0,
    query.filter,
  );
  useTableCommands(table, rows.get(ids[cursor] ?? ""), () =>
    Math.max(1, Math.floor((grid.current?.clientHeight ?? 0) / rowHeight) - 1),
  );
  useLayoutEffect(() => virtualizer.scrollToIndex(cursor), [virtualizer, cursor, query, editing]);
  useEffect(() => {
    if (editing === null && !isTyping(document.activeElement)) grid.current?.focus();
  }, [editing, cursor]);

  const click = (event: MouseEvent, index: number) => {
    if (event.shiftKey) table.extendTo(index);
    else if (event.ctrlKey || event.metaKey) table.toggle(index);
    else table.moveTo(index);
  };
  return (
    <div
      ref={grid}
      role="grid"
      tabIndex={0}
      className="samples-grid"
      aria-label={text.title}
      aria-multiselectable
      aria-rowcount={ids.length + 1}
      aria-activedescendant={`sample-row-${cursor}`}
    >
      <TableHeader query={query} table={table} />
      <ErrorCallout error={error} />
      <div role="rowgroup" className="samples-body" style={{ height: virtualizer.getTotalSize() }}>
        {items.map(({ index, start }) => {
          const id = ids[index] ?? "";
          return (
            <div
              key={id}
              id={`sample-row-${index}`}
              role="row"
              className="samples-row"
              style={{ top: start - HEADER_HEIGHT, height: rowHeight }}
              aria-rowindex={index + 2}
              aria-selected={table.selected.has(id)}
              data-sample={id}
              data-cursor={index === cursor || undefined}
              onClick={(event) => click(event, index)}
            >
              <SampleCells id={id} index={index} row={rows.get(id)} table={table} lines={lines} />
            </div>
          );
        })}
      </div>
    </div>
  );
}
