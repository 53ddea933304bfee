import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, useEffect, useRef } from "react";
import type { Queue, QueueEntry } from "../../../api";
import { classes, CutInTheMiddle, StatusMark } from "../../../components";
import { useLocalised, useText } from "../../../i18n";
import { Reason } from "../../../shared/editor/Reason";
import { goTo } from "../../../shared/queue/openQueue";
import { OthersHere } from "../../../shared/queue/OthersHere";
import { useRowReason } from "../doubts/rowReason";
import { strings } from "./strings";
import { useEntries, type ReviewQueue } from "./useQueue";

const ONE_LINE = 26;
const TWO_LINES = 42;
const THREE_LINES = 58;

interface EntryProps {
  queue: Queue;
  entry: QueueEntry;
  position: number;
  total: number;
  isCurrent: boolean;
  top: number;
  height: number;
}

const Entry = memo(function Entry({
  queue,
  entry,
  position,
  total,
  isCurrent,
  ...box
}: EntryProps) {
  const text = useText(strings);
  const localised = useLocalised();
  const rowReason = useRowReason(entry.id) ?? entry.reason;
  const reason = entry.left ? text.left[queue] : rowReason && localised(rowReason);
  return (
    <div
      role="option"
      aria-selected={isCurrent}
      aria-posinset={position + 1}
      aria-setsize={total}
      data-sample={entry.id}
      className={classes("queue-entry", entry.left && "queue-left")}
      style={box}
      title={reason ? `${entry.id}\n${reason}` : entry.id}
      onClick={() => goTo(position)}
    >
      <StatusMark status={entry.status} iconOnly />
      <CutInTheMiddle text={entry.id} />
      <OthersHere sample={entry.id} brief />
      {box.height > ONE_LINE && (
        <span className="queue-reason">
          <Reason>{reason ?? ""}</Reason>
        </span>
      )}
    </div>
  );
});

export function QueueList({ queue: { query, opened, total, index } }: { queue: ReviewQueue }) {
  const text = useText(strings);
  const scroller = useRef<HTMLDivElement>(null);
  const { queue = "all" } = query;
  const defaultHeight = queue === "all" ? ONE_LINE : TWO_LINES;
  const height = queue === "suspects" || queue === "verdicts" ? THREE_LINES : defaultHeight;
  const list = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => height,
    overscan: 8,
  });

  useEffect(() => list.measure(), [list, height]);
  // Scroll by half a list at a time, since scrolling with every move would repaint every row.
  useEffect(() => {
    const { startIndex = 0, endIndex = 0 } = list.range ?? {};
    if (index <= startIndex || index >= endIndex - 1)
      list.scrollToIndex(Math.max(index, 0), { align: "center" });
  }, [list, index, total]);
  const items = list.getVirtualItems();
  const { entryAt } = useEntries(opened, items[0]?.index ?? 0, items.at(-1)?.index ?? 0);

  return (
    <div ref={scroller} className="queue-list" data-queue={queue} tabIndex={0}>
      <div role="listbox" aria-label={text.queue} style={{ height: list.getTotalSize() }}>
        {items.map(({ index: position, start }) => {
          const entry = entryAt(position);
          const place = { queue, position, total, top: start, height };
          return (
            entry && (
              <Entry key={entry.id} entry={entry} isCurrent={position === index} {...place} />
            )
          );
        })}
      </div>
    </div>
  );
}
