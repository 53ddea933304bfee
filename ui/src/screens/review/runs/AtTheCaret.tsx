import { createContext, use, useMemo, type ReactNode } from "react";
import { useOperation, type Piece, type SampleView } from "../../../api";
import { useText } from "../../../i18n";
import { leftOf } from "../../../shared/diff/hunks";
import { FOLLOW_TYPING_MS } from "../../../shared/diff/useDiff";
import type { Range } from "../../../shared/places/places";
import { usePointing } from "../../../shared/places/pointing";
import { useDebounced, useProse } from "../../../state";
import { readAt, withContext, wordsAt } from "./readings";
import { strings } from "./strings";

const SHOWN_READINGS = 4;

/** Each run's diff, and the label's words at the caret, or else at the focused doubt. */
interface Caret {
  diffs: Map<string, Piece[]>;
  words: Range;
  context: Range;
}

const CaretContext = createContext<Caret | null>(null);

/** Follows the caret for the readings inside it, so that nothing else there is drawn again as it moves. */
export function AtTheCaret({ sample, children }: { sample: SampleView; children: ReactNode }) {
  const { cursor, doubt } = usePointing({ sample: sample.id });
  const mark = cursor ?? doubt;
  const typed = useDebounced(mark?.text ?? sample.label ?? "", FOLLOW_TYPING_MS);
  const runs = useMemo(
    () => Object.entries(sample.runs).filter(([, { prediction }]) => prediction !== null),
    [sample.runs],
  );
  const rights = runs.map(([, { prediction }]) => prediction ?? "");
  const request = { left: typed, rights, by_word: useProse()[0] };
  const { data } = useOperation("diffs", request, { keepPrevious: true });
  const { from = 0, to = 0 } = mark ?? {};
  const caret = useMemo(() => {
    if (!data) return null;
    const label = leftOf(data[0] ?? []);
    const words = wordsAt(label, { from, to });
    const diffs = new Map(runs.map(([run], index) => [run, data[index] ?? []]));
    return { diffs, words, context: withContext(label, words) };
  }, [data, runs, from, to]);
  return <CaretContext value={caret}>{children}</CaretContext>;
}

/** What one run read at the caret. */
export function Reading({ run }: { run: string }) {
  const caret = use(CaretContext);
  const stretches = caret ? readAt(caret.diffs.get(run) ?? [], caret.context) : [];
  return (
    <span className="run-reading truncate" dir="auto" aria-busy={!caret}>
      {stretches.map(({ text, differs }, index) =>
        differs ? <mark key={index}>{text}</mark> : text,
      )}
    </span>
  );
}

/** The commonest readings of the caret's word, each with its count. It is for more runs than fit in view. */
export function CommonReadings({ onChoose }: { onChoose: (run: string) => void }) {
  const text = useText(strings);
  const caret = use(CaretContext);
  const runsByReading = new Map<string, string[]>();
  for (const [run, pieces] of caret?.diffs ?? []) {
    const stretches = caret ? readAt(pieces, caret.words) : [];
    const reading = stretches
      .map((stretch) => stretch.text)
      .join("")
      .trim();
    runsByReading.set(reading, [...(runsByReading.get(reading) ?? []), run]);
  }
  const commonest = [...runsByReading].toSorted(([, one], [, other]) => other.length - one.length);
  return (
    <div className="common-readings" role="group" aria-label={text.atTheCaret}>
      {commonest.slice(0, SHOWN_READINGS).map(([reading, runs]) => (
        <button
          key={reading}
          type="button"
          title={runs.join("\n")}
          onClick={() => runs[0] !== undefined && onChoose(runs[0])}
        >
          <span className="truncate">{reading || text.nothingRead}</span>
          <b>{runs.length}</b>
        </button>
      ))}
    </div>
  );
}
