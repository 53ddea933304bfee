import { ChevronLeft, ChevronRight } from "lucide-react";
import { useEffect, useMemo, useRef, useState, type MouseEvent } from "react";
import type { BlindItem } from "../../api";
import { Failure } from "../../components";
import { useText } from "../../i18n";
import { DiffView } from "../../shared/diff/DiffView";
import { hunksOf } from "../../shared/diff/hunks";
import { strings as diffStrings } from "../../shared/diff/strings";
import { useDiff } from "../../shared/diff/useDiff";
import { CommandButton } from "../../shared/keymap/CommandButton";
import { useReviewCommands } from "../../shared/keymap/keys";
import { pointAtHunk, stopPointing } from "../../shared/places/pointing";
import { Rendered } from "../../shared/rendered/Rendered";
import { strings } from "./strings";

/** A focused button would take the Enter that submits the marks. */
const keepFocus = (event: MouseEvent) => event.preventDefault();

/** The label beside the prediction. Formulas and tables are also rendered. The image shows the chosen difference, once there is one. */
export function BlindTexts({ item }: { item: BlindItem }) {
  const { sample, kind, label, prediction } = item;
  const text = useText(strings);
  const { position, differences } = useText(diffStrings);
  const element = useRef<HTMLDivElement>(null);
  const { pieces: ruled, error } = useDiff(label ?? "", prediction ?? "");
  // A judge sees the texts as they are written, so the comparison rules hide nothing here.
  const pieces = useMemo(() => ruled?.map((piece) => ({ ...piece, ignored: false })), [ruled]);
  const hunks = useMemo(() => hunksOf(pieces ?? []), [pieces]);
  const [index, setIndex] = useState(-1);

  function choose(at: number) {
    const hunk = hunks[at];
    if (!hunk) return;
    setIndex(at);
    pointAtHunk({ sample }, label ?? "", hunk);
  }
  const nextHunk = () => choose((index + 1) % hunks.length);
  const previousHunk = () => choose((index > 0 ? index : hunks.length) - 1);
  useReviewCommands("diff", { nextHunk, previousHunk });

  useEffect(() => {
    element.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }, [index]);
  // The next prediction may be of the same image.
  useEffect(() => () => stopPointing({ sample }), [sample]);

  return (
    <section className="pane blind-texts">
      <header className="pane-bar">
        <h3>{text.label}</h3>
        <h3>
          {text.prediction}{" "}
          <span className="muted">
            {prediction === null ? text.noPrediction : prediction === label && text.identical}
          </span>
        </h3>
        {hunks.length > 0 && (
          <span className="blind-hunks muted">
            {index < 0 ? differences(hunks.length) : position(index + 1, hunks.length)}
            <CommandButton
              command="previousHunk"
              icon={ChevronLeft}
              onMouseDown={keepFocus}
              onClick={previousHunk}
            />
            <CommandButton
              command="nextHunk"
              icon={ChevronRight}
              onMouseDown={keepFocus}
              onClick={nextHunk}
            />
          </span>
        )}
      </header>
      <div ref={element}>
        {(kind === "formula" || kind === "table") && (
          <div className="blind-rendered">
            {[label, prediction].map((markup, side) => (
              <div key={side} tabIndex={0}>
                {markup && <Rendered kind={kind} markup={markup} />}
              </div>
            ))}
          </div>
        )}
        {error && <Failure error={error} />}
        {pieces && (
          <DiffView
            pieces={pieces}
            layout="side-by-side"
            chosen={hunks[index]?.piece}
            onChoose={(piece) => choose(hunks.findIndex((hunk) => hunk.piece === piece))}
          />
        )}
      </div>
    </section>
  );
}
