import { memo, useMemo } from "react";
import type { ReplaceMatch } from "../../../api";
import { useCommands } from "../../../commands";
import { CursorList, cursorIndex } from "../../../components";
import { useText } from "../../../i18n";
import { VisibleText } from "../../../shared/editor";
import { focusTool } from "../../../shared/tools/focusTool";
import { openReview } from "../../../state";
import { useForm } from "../state";
import { strings as curationStrings } from "../strings";
import { strings } from "./strings";

const ROW_HEIGHT = 28;
const MAX_SHOWN_LENGTH = 80;

/** Shortens a long match to its two ends, since a pattern can match a whole label. */
function shorten(text: string): string {
  const characters = [...text];
  if (characters.length <= MAX_SHOWN_LENGTH) return text;
  return [
    ...characters.slice(0, MAX_SHOWN_LENGTH / 2),
    "…",
    ...characters.slice(-MAX_SHOWN_LENGTH / 2),
  ].join("");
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
  /** Whether the matches are for an earlier input. */
  outdated: boolean;
  onExcept: (samples: string[]) => void;
}

export function MatchList({ matches, except, outdated, onExcept }: MatchListProps) {
  const text = useText(strings);
  const words = useText(curationStrings);
  const [cursor, setCursor] = useForm("cursor");
  const rows = useMemo(
    () =>
      matches.map((match, at) => ({
        key: `${at}:${match.sample}`,
        match,
        startsSample: matches[at - 1]?.sample !== match.sample,
      })),
    [matches],
  );
  const index = cursorIndex(rows, cursor);
  const current = matches[index]?.sample ?? "";
  const toggle = (sample: string) =>
    onExcept(except.has(sample) ? [...except].filter((id) => id !== sample) : [...except, sample]);
  const review = (sample: string) =>
    openReview({ filter: { ids: [...new Set(matches.map((match) => match.sample))] } }, sample);
  const group = text.matches;
  useCommands([
    {
      id: "matches.toggle",
      group,
      title: text.toggle,
      keys: ["x", "Space"],
      run: () => toggle(current),
    },
    {
      id: "matches.review",
      group,
      title: text.review,
      keys: ["Enter"],
      run: () => review(current),
    },
  ]);

  return (
    <div className="card matches" aria-busy={outdated}>
      <CursorList
        label={group}
        rows={rows}
        index={index}
        onMove={setCursor}
        estimateHeight={() => ROW_HEIGHT}
      >
        {({ match, match: { sample }, startsSample }) => (
          <div
            className="match"
            style={{ minHeight: ROW_HEIGHT }}
            data-sample={sample}
            data-starts-sample={startsSample}
            data-left-out={except.has(sample)}
          >
            <div className="row match-sample">
              <input
                type="checkbox"
                tabIndex={-1}
                aria-label={text.include(sample)}
                checked={!except.has(sample)}
                onChange={() => toggle(sample)}
                // A focused checkbox would keep taking Space and Enter after the cursor has moved
                // on.
                onFocus={focusTool}
              />
              <button
                type="button"
                tabIndex={-1}
                className="link truncate"
                title={words.open(sample)}
                onClick={() => review(sample)}
              >
                {sample}
              </button>
            </div>
            <div className="match-line muted" title={text.line(match.line)}>
              {match.line}
            </div>
            <div className="match-text mono">
              <Context match={match} />
            </div>
          </div>
        )}
      </CursorList>
    </div>
  );
}
