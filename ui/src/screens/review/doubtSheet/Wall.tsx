import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useRef } from "react";
import type { ListedDoubt } from "../../../api";
import { useText } from "../../../i18n";
import { toggleLeftOut } from "./answers";
import { DoubtCrop } from "./DoubtCrop";
import { StateMark } from "./DoubtRow";
import { idOf, stateOf } from "./rows";
import { useSheet } from "./store";
import { strings } from "./strings";

const COLUMNS = 2;
const TILE: [number, number] = [176, 48];
const LINE_HEIGHT = 56;

function Tile({ doubt, index }: { doubt: ListedDoubt; index: number }) {
  const text = useText(strings);
  const state = useSheet(({ states }) => stateOf(doubt, states));
  const isLeftOut = useSheet(({ leftOut }) => leftOut.has(idOf(doubt)));
  const isCurrent = useSheet(({ member }) => member === index);
  function toggle() {
    useSheet.setState({ member: index });
    toggleLeftOut();
  }
  return (
    <button
      type="button"
      role="checkbox"
      tabIndex={-1}
      className="wall-tile"
      title={doubt.sample}
      aria-label={doubt.sample}
      aria-checked={state === "open" && !isLeftOut}
      aria-current={isCurrent || undefined}
      // The list keeps the focus, so that Enter and Space keep their meaning.
      onMouseDown={(event) => event.preventDefault()}
      onClick={toggle}
    >
      <DoubtCrop doubt={doubt} size={TILE} />
      {state !== "open" ? (
        <StateMark state={state} />
      ) : (
        isLeftOut && <span data-state>{text.leftOut}</span>
      )}
    </button>
  );
}

/** The crops of a group's doubts. */
export function Wall({ doubts }: { doubts: ListedDoubt[] }) {
  const text = useText(strings);
  const element = useRef<HTMLDivElement>(null);
  const member = useSheet((sheet) => sheet.member);
  const virtualizer = useVirtualizer({
    count: Math.ceil(doubts.length / COLUMNS),
    getScrollElement: () => element.current,
    estimateSize: () => LINE_HEIGHT,
  });
  useEffect(() => virtualizer.scrollToIndex(Math.floor(member / COLUMNS)), [virtualizer, member]);
  return (
    <div ref={element} className="wall" role="group" aria-label={text.wall} tabIndex={0}>
      <div style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index: line, start }) => (
          <div key={line} className="wall-line" style={{ top: start }}>
            {doubts.slice(line * COLUMNS, (line + 1) * COLUMNS).map((doubt, column) => (
              <Tile key={idOf(doubt)} doubt={doubt} index={line * COLUMNS + column} />
            ))}
          </div>
        ))}
      </div>
    </div>
  );
}
