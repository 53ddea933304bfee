import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, useEffect, useRef } from "react";
import type { ReplaceMatch } from "../../api";
import { useCommands } from "../../commands";
import { VisibleText } from "../../editor";
import { useText } from "../../i18n";
import { openReview } from "../../state";
import { useForm } from "../state";
import { strings as shared } from "../strings";
import { strings } from "./strings";

const ROW_HEIGHT = 28;
const LONGEST = 80;

/** A pattern can match a whole label. Both ends show how far it reaches. */
function shorten(text: string): string {
  const characters = [...text];
  if (characters.length <= LONGEST) return text;
  return [...characters.slice(0, LONGEST / 2), "…", ...characters.slice(-LONGEST / 2)].join("");
}

const Context = memo(function Context({ match }: { match: ReplaceMatch }) {
  const visible = (text: string) => <VisibleText whiteSpace text={shorten(text)} />;
  return (
    <>
      {visible(match.before)}
      {match.found && <del>{visible(match.found)}</del>}
      {match.replacement && <ins>{visible(match.replacement)}</ins>}
      {visible(match.after)}
    </>
  );
});

interface MatchListProps {
  matches: ReplaceMatch[];
  except: ReadonlySet<string>;
  /** The matches are those of an earlier input. */
  outdated: boolean;
  onExcept: (samples: string[]) => void;
}

export function MatchList({ matches, except, outdated, onExcept }: MatchListProps) {
  const text = useText(strings);
  const words = useText(shared);
  const [place, setPlace] = useForm("matches");
  const clamp = (index: number) => Math.max(0, Math.min(index, matches.length - 1));
  const cursor = clamp(place.cursor);
  const grid = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: matches.length,
    getScrollElement: () => grid.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  useEffect(() => virtualizer.scrollToIndex(cursor), [virtualizer, cursor]);

  const moveTo = (index: number) => {
    setPlace({ cursor: clamp(index) });
    grid.current?.focus();
  };
  const toggle = (sample: string) =>
    onExcept(except.has(sample) ? [...except].filter((id) => id !== sample) : [...except, sample]);
  const review = (sample: string) =>
    openReview({ filter: { ids: [...new Set(matches.map((match) => match.sample))] } }, sample);
  const current = matches[cursor]?.sample ?? "";
  const command = (
    name: "next" | "previous" | "ends" | "toggle" | "review",
    keys: string[],
    run: (key?: string) => void,
  ) => ({
    id: `matches.${name}`,
    group: words.title,
    title: text[name],
    palette: false,
    keys,
    run,
  });
  useCommands([
    command("next", ["j", "ArrowDown"], () => moveTo(cursor + 1)),
    command("previous", ["k", "ArrowUp"], () => moveTo(cursor - 1)),
    command("ends", ["Home", "End"], (key) => moveTo(key === "Home" ? 0 : Infinity)),
    command("toggle", ["x", "Space"], () => toggle(current)),
    command("review", ["Enter"], () => review(current)),
  ]);

  const row = (match: ReplaceMatch, index: number, top: number) => {
    const { sample } = match;
    const startsSample = matches[index - 1]?.sample !== sample;
    return (
      <div
        key={index}
        id={`match-${index}`}
        role="row"
        className="match"
        style={{ top, height: ROW_HEIGHT }}
        aria-rowindex={index + 1}
        aria-selected={!except.has(sample)}
        data-sample={sample}
        data-starts-sample={startsSample}
        data-cursor={index === cursor}
        onClick={() => moveTo(index)}
      >
        <div role="rowheader" className="row">
          <input
            type="checkbox"
            tabIndex={-1}
            aria-label={text.include(sample)}
            checked={!except.has(sample)}
            onChange={() => toggle(sample)}
          />
          <button
            type="button"
            tabIndex={-1}
            className="truncate"
            title={words.open(sample)}
            onClick={() => review(sample)}
          >
            {sample}
          </button>
        </div>
        <div role="gridcell" className="match-line muted" title={text.line(match.line)}>
          {match.line}
        </div>
        <div role="gridcell" className="match-text mono">
          <Context match={match} />
        </div>
      </div>
    );
  };
  return (
    <div
      ref={grid}
      role="grid"
      tabIndex={0}
      className="card matches"
      aria-label={text.matches}
      aria-multiselectable
      aria-busy={outdated}
      aria-rowcount={matches.length}
      aria-activedescendant={`match-${cursor}`}
    >
      <div role="rowgroup" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => {
          const match = matches[index];
          return match && row(match, index, start);
        })}
      </div>
    </div>
  );
}
