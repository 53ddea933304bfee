import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useRef } from "react";
import type { ReactNode } from "react";
import { isTyping, useCommands } from "../commands";
import { common, useText } from "../i18n";

/**
 * The current row of a list. The key keeps it on its row as others come and go. If that row goes,
 * the index is used.
 */
export interface Cursor {
  key: string | null;
  index: number;
}

export const TOP: Cursor = { key: null, index: 0 };

export function cursorIndex(rows: readonly { key: string }[], { key, index }: Cursor): number {
  const found = rows.findIndex((row) => row.key === key);
  return found >= 0 ? found : Math.min(index, rows.length - 1);
}

interface CursorListProps<Row> {
  /** The accessible name, and the heading of its commands. */
  label: string;
  rows: readonly Row[];
  index: number;
  onMove: (cursor: Cursor) => void;
  estimateHeight: (row: Row) => number;
  /** How much of the list stays in view below the current row, in pixels. */
  lookAhead?: number;
  children: (row: Row) => ReactNode;
}

/** A virtualised list of rows of any height, with a cursor that the keys move. */
export function CursorList<Row extends { key: string }>({
  label,
  rows,
  index,
  onMove,
  estimateHeight,
  lookAhead,
  children,
}: CursorListProps<Row>) {
  const words = useText(common);
  const list = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => list.current,
    getItemKey: (at) => rows[at]?.key ?? at,
    estimateSize: (at) => (rows[at] ? estimateHeight(rows[at]) : 0),
    overscan: 4,
    scrollPaddingEnd: lookAhead,
  });
  const moveTo = (at: number) => rows[at] && onMove({ key: rows[at].key, index: at });
  const move = (name: keyof typeof words.rows, keys: string[], to: number) => ({
    id: `rows.${name}`,
    group: label,
    title: words.rows[name],
    keys,
    palette: false,
    run: () => {
      list.current?.focus();
      moveTo(to);
    },
  });
  useCommands([
    move("next", ["j", "ArrowDown"], index + 1),
    move("previous", ["k", "ArrowUp"], index - 1),
    move("first", ["Home"], 0),
    move("last", ["End"], rows.length - 1),
  ]);
  useEffect(() => {
    // Do not scroll during a click, or the pointer would miss its button.
    if (!list.current?.matches(":active")) virtualizer.scrollToIndex(index);
  }, [virtualizer, index]);
  useEffect(() => {
    if (!isTyping(document.activeElement)) list.current?.focus();
  }, []);

  return (
    <div ref={list} className="cursor-list" tabIndex={0}>
      <div role="list" aria-label={label} style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ key, index: at, start }) => (
          <div
            key={key}
            ref={virtualizer.measureElement}
            role="listitem"
            style={{ top: start }}
            aria-posinset={at + 1}
            aria-setsize={rows.length}
            aria-current={at === index || undefined}
            data-index={at}
            onFocus={() => moveTo(at)}
            onClick={() => moveTo(at)}
          >
            {rows[at] && children(rows[at])}
          </div>
        ))}
      </div>
    </div>
  );
}
