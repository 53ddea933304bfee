import { ChevronLeft, ChevronRight, Equal } from "lucide-react";
import { useCallback, useEffect, useMemo, useRef, type ReactNode } from "react";
import type { Piece, SampleView } from "../../../api";
import { Failure } from "../../../components";
import { useText } from "../../../i18n";
import { DiffView, type DiffLayout } from "../../../shared/diff/DiffView";
import { differsInLineEndsOnly, hunksOf, leftOf, nearestHunk } from "../../../shared/diff/hunks";
import { strings } from "../../../shared/diff/strings";
import { useDiff } from "../../../shared/diff/useDiff";
import { useDraft } from "../../../shared/editor";
import { CommandButton } from "../../../shared/keymap/CommandButton";
import { pointAtHunk, pointingOf } from "../../../shared/places/pointing";
import { useProse } from "../../../state";
import {
  cursorIndex,
  moveHunkCursor,
  chooseHunk,
  takePrediction,
  takeShownHunk,
  useHunkCursor,
} from "./hunkActions";

interface PredictionDiffProps {
  sample: SampleView;
  run: string;
  prediction: string;
  heading: ReactNode;
  /** Whether the keys for differences act on this one. */
  focused: boolean;
  layout: DiffLayout;
  /** Called when the diff is clicked, so that the keys then act on this run. */
  onUse: () => unknown;
}

/** A prediction against the text that is in the editor now. */
export function PredictionDiff(props: PredictionDiffProps) {
  const { sample, prediction } = props;
  const [, { text }] = useDraft({ sample: sample.id, name: "label" }, sample.label, sample);
  const { pieces, error } = useDiff(text ?? "", prediction);
  if (error) return <Failure error={error} />;
  return pieces ? (
    <Differences {...props} pieces={pieces} />
  ) : (
    <div className="diff-bar" aria-busy>
      {props.heading}
    </div>
  );
}

function Differences({
  sample: { id },
  run,
  prediction,
  heading,
  focused,
  layout,
  onUse,
  pieces,
}: PredictionDiffProps & { pieces: Piece[] }) {
  const text = useText(strings);
  const [isProse] = useProse();
  const element = useRef<HTMLDivElement>(null);
  const hunks = useMemo(() => hunksOf(pieces), [pieces]);
  const cursor = useHunkCursor((state) => state.cursor);
  const current = nearestHunk(hunks, cursorIndex(cursor, id, prediction));
  const chosen = focused ? current : undefined;

  useEffect(() => {
    if (cursor?.sample !== id || cursor.prediction !== prediction) return;
    element.current
      ?.querySelector(".diff-hunk[aria-current]")
      ?.scrollIntoView({ block: "nearest" });
  }, [cursor, id, prediction]);

  // Taking a hunk, or focusing another run, chooses another hunk. An image that shows hunks goes to it.
  useEffect(() => {
    if (chosen && pointingOf({ sample: id }).cursor?.kind === "hunk")
      pointAtHunk({ sample: id }, leftOf(pieces), chosen);
  }, [id, pieces, chosen]);

  const choose = useCallback(
    (piece: number) =>
      chooseHunk(
        id,
        prediction,
        leftOf(pieces),
        hunks,
        hunks.findIndex((hunk) => hunk.piece === piece),
      ),
    [id, prediction, pieces, hunks],
  );
  const take = useCallback(
    (piece: number) => {
      const hunk = hunks.find((it) => it.piece === piece);
      if (hunk) takeShownHunk(id, pieces, hunk);
    },
    [id, pieces, hunks],
  );

  if (!current) {
    const isLineEnds = ({ left, right }: Piece, index: number) =>
      /^[\r\n]*$/.test(left + right) || differsInLineEndsOnly(pieces, index);
    const byRules = pieces.some((it, index) => it.ignored && !isLineEnds(it, index));
    const sameness = leftOf(pieces) === prediction ? text.same : text.sameButLineEnds;
    return (
      <div onClickCapture={onUse}>
        <div className="diff-bar muted">
          {heading}
          <Equal size={13} aria-hidden />
          {byRules ? text.sameByRules : sameness}
        </div>
        {byRules && <DiffView pieces={pieces} layout={layout} />}
      </div>
    );
  }
  return (
    <div ref={element} onClickCapture={onUse}>
      <div className="diff-bar">
        {heading}
        <CommandButton
          command="previousHunk"
          icon={ChevronLeft}
          onClick={() => moveHunkCursor(id, run, -1, isProse)}
        />
        <CommandButton
          command="nextHunk"
          icon={ChevronRight}
          onClick={() => moveHunkCursor(id, run, 1, isProse)}
        />
        <span className="muted truncate">
          {chosen
            ? text.position(hunks.indexOf(chosen) + 1, hunks.length)
            : text.differences(hunks.length)}
        </span>
        <span className="spacer" />
        <span className="diff-legend">
          <del>{text.label}</del> <ins>{text.prediction}</ins>
        </span>
        <CommandButton command="takeHunk" onClick={() => take(current.piece)}>
          {text.take}
        </CommandButton>
        <CommandButton
          command="takeAll"
          className="diff-take-all"
          onClick={() => takePrediction(id, run)}
        >
          {text.takeAll}
        </CommandButton>
      </div>
      <DiffView
        pieces={pieces}
        layout={layout}
        chosen={chosen?.piece}
        onChoose={choose}
        onTake={take}
      />
    </div>
  );
}
