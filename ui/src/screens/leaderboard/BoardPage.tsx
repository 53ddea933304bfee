import { useEffect, useRef, useState } from "react";
import type { ReactNode } from "react";
import { isTyping, useCommands } from "../../commands";
import { nearest } from "../../components/nearest";
import type { Direction } from "../../components/nearest";
import { useText } from "../../i18n";
import { strings } from "./strings";

const CELLS = "table button, .bar-row";
const KEYS: Record<Direction, string[]> = {
  down: ["j", "ArrowDown"],
  up: ["k", "ArrowUp"],
  left: ["h", "ArrowLeft"],
  right: ["l", "ArrowRight"],
};

function move(page: HTMLElement, direction: Direction): void {
  const cells = [...page.querySelectorAll<HTMLElement>(CELLS)].map((element) => ({
    element,
    box: element.getBoundingClientRect(),
  }));
  const from = cells.find(({ element }) => element === document.activeElement);
  const { top } = page.getBoundingClientRect();
  const to = from
    ? nearest(from.box, cells, direction)
    : cells.find(({ element, box }) => box.top >= top && !element.closest("thead"));
  to?.element.focus({ preventScroll: true });
  to?.element.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** The scrolling page of boards. Keys move between its cells, and it resumes at the last one. */
export function BoardPage({ children }: { children: ReactNode }) {
  const text = useText(strings);
  const [page, setPage] = useState<HTMLDivElement | null>(null);
  const lastFocused = useRef<HTMLElement>(null);
  useCommands(
    (Object.keys(KEYS) as Direction[]).map((direction) => ({
      id: `leaderboard.${direction}`,
      group: text.title,
      title: text.move[direction],
      keys: KEYS[direction],
      palette: false,
      run: () => page && move(page, direction),
    })),
  );
  useEffect(() => {
    if (isTyping(document.activeElement)) return;
    const target = lastFocused.current?.isConnected ? lastFocused.current : page;
    target?.focus({ preventScroll: true });
  }, [page]);
  return (
    <div
      ref={setPage}
      className="page board-page"
      tabIndex={-1}
      onFocus={({ target }) => {
        lastFocused.current = target;
      }}
    >
      <div className="stack">{children}</div>
    </div>
  );
}
