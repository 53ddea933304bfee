// The doubts about a label of text or code. They can be answered only while they are for the very
// text that is in the editor.

import { useEffect, useMemo, useState } from "react";
import { type DoubtView } from "../../../api";
import { currentText } from "../../../i18n";
import { splice } from "../../../shared/diff/hunks";
import type { Mark } from "../../../shared/places/places";
import { pointAtDoubt, useDoubtMark } from "../../../shared/places/pointing";
import { setCleared } from "../../../shared/queue/openQueue";
import { toast, useWantedDoubt } from "../../../state";
import { rewriteLabel } from "../actions";
import { strings } from "./strings";
import type { ReviewPosition } from "./useDoubtStepper";
import { useDoubtStepper, useDoubtVisibility } from "./useDoubtStepper";
import { useLatestDoubts, type FoundDoubts } from "./useLatestDoubts";

async function accept(sample: string, label: string, { from, to, alternative, reason }: DoubtView) {
  const next = splice(label, from, to, alternative);
  if (!(await rewriteLabel(sample, label, next, currentText(reason))))
    toast(currentText(strings).outdated);
}

function markOf(found: FoundDoubts | undefined, index: number): Mark | undefined {
  const doubt = found?.doubts[index];
  if (!doubt) return undefined;
  const { from, to, outline, alternative } = doubt;
  return { kind: "doubt", text: found.label, from, to, outline, replacement: alternative };
}

export type LabelDoubts = ReturnType<typeof useLabelDoubts>;

interface LabelState {
  /** The text in the editor. */
  label: string | null;
  /** Whether the self-check has an open finding on the label. */
  hasFinding: boolean;
  /** False while the editor is about to load another stored text, as it is just after an undo. */
  isEditorCurrent: boolean;
}

export function useLabelDoubts(
  sample: string,
  position: ReviewPosition,
  { label, hasFinding, isEditorCurrent }: LabelState,
) {
  const { isCurrent, isHidden, inSuspects } = useDoubtVisibility(sample, position);
  const { latest, error, wanted } = useLatestDoubts(sample, label, !isHidden);
  const [cursor, setCursor] = useState({ sample, index: 0, moved: false });
  if (cursor.sample !== sample) setCursor({ sample, index: 0, moved: false });

  const isWanted = useWantedDoubt(sample) !== undefined;
  const doubts = latest?.doubts ?? [];
  const index = Math.min(cursor.index, doubts.length - 1);
  const isForLabel = latest?.label === label;
  const isLoaded = isForLabel || !wanted || error !== null;
  const mark = useMemo(() => markOf(latest, index), [latest, index]);
  useDoubtMark({ sample }, mark);
  function moveTo(index: number) {
    setCursor({ sample, index, moved: true });
    pointAtDoubt({ sample });
  }
  const stepper = useDoubtStepper(sample, position, {
    doubts,
    index,
    moveTo,
    isLoaded,
    isReadyForKeys: () => isLoaded && isEditorCurrent,
    allows: () => isForLabel,
    accept: (doubt) => accept(sample, label ?? "", doubt),
    // The next doubt will take this one's index.
    beforeAnswer: moveTo,
  });

  useEffect(() => {
    if (inSuspects && isCurrent && latest)
      setCleared(latest.sample, latest.doubts.length === 0 && !hasFinding);
  }, [inSuspects, isCurrent, latest, hasFinding]);

  return {
    ...stepper,
    latest,
    error,
    index,
    moveTo,
    hasFinding,
    leadCaret: inSuspects || cursor.moved || isWanted,
  };
}
