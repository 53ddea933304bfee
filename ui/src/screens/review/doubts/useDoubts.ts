// A key acts only on a doubt that is on screen for the very text in the editor. One that comes
// sooner waits for it.

import { use, useEffect, useState } from "react";
import { write, type DoubtView } from "../../../api";
import { OnScreen } from "../../../commands";
import { currentText } from "../../../i18n";
import { splice } from "../../../shared/diff/hunks";
import { inTurn } from "../../../shared/editor";
import { useReviewCommands } from "../../../shared/keymap/keys";
import { setCleared } from "../../../shared/queue/openQueue";
import { toast, useNavigation } from "../../../state";
import { rewriteLabel } from "../actions";
import { useNameInRow } from "./rowReason";
import { strings } from "./strings";
import { useAnswer, type Answer } from "./useAnswer";

/** Where the reviewer is, which the sample on screen can lag behind. */
export type ReviewPlace = { id: string; blind: boolean; onAdvance: () => void };

async function accept({ sample, label }: Answer, { from, to, alternative, reason }: DoubtView) {
  const next = splice(label, from, to, alternative);
  if (!(await rewriteLabel(sample, label, next, currentText(reason))))
    toast(currentText(strings).outdated);
}

const dismiss = ({ sample }: Answer, { key }: DoubtView) =>
  write("edit", { edits: [{ sample, dismiss: key }], gesture: null });

export type Doubts = ReturnType<typeof useDoubts>;

/**
 * `hasFinding`: the self-check has something against the label too. `isInStep`: the editor is not
 * about to take in another stored text, as it is just after an undo.
 */
export function useDoubts(
  sample: string,
  label: string | null,
  place: ReviewPlace,
  hasFinding: boolean,
  isInStep: boolean,
) {
  const inSuspects = useNavigation((state) => state.reviewQuery.queue === "suspects");
  const arrived = use(OnScreen) && place.id === sample;
  // Whether to hide them is known only for the reviewer's place.
  const mayHide = useNavigation((state) => state.reviewQuery.queue === "spot_check");
  const { answer, error, wanted } = useAnswer(sample, label, !place.blind && (arrived || !mayHide));
  const [cursor, setCursor] = useState({ sample, index: 0, moved: false });
  if (cursor.sample !== sample) setCursor({ sample, index: 0, moved: false });
  const [settling, setSettling] = useState(false);

  const doubts = answer?.doubts ?? [];
  const index = Math.min(cursor.index, doubts.length - 1);
  const fresh = answer?.label === label;
  const ready = arrived && !settling && (fresh || !wanted || error !== null);
  const moveTo = (index: number) => setCursor({ sample, index, moved: true });

  const settle = (action: typeof accept | typeof dismiss) => (at: number) => {
    const doubt = doubts[at];
    if (!ready || !fresh || !doubt) return;
    // The next doubt will take this one's index.
    moveTo(at);
    setSettling(true);
    inTurn(
      sample,
      () => action(answer, doubt),
      () => setSettling(false),
    );
  };

  function next() {
    if (!ready) return;
    if (index + 1 < doubts.length) moveTo(index + 1);
    else place.onAdvance();
  }

  useNameInRow(sample, arrived ? doubts[index]?.reason : undefined, doubts[0]?.reason);
  useEffect(() => {
    if (inSuspects && arrived && answer)
      setCleared(answer.sample, answer.doubts.length === 0 && !hasFinding);
  }, [inSuspects, arrived, answer, hasFinding]);

  const actions = {
    accept: settle(accept),
    dismiss: settle(dismiss),
    previous: () => moveTo(Math.max(0, index - 1)),
    next,
    moveTo,
  };
  const whenReady = (run: () => void) => ({ run, isReady: () => ready && isInStep });
  useReviewCommands("doubts", {
    acceptDoubt: whenReady(() => actions.accept(index)),
    dismissDoubt: whenReady(() => actions.dismiss(index)),
    nextDoubt: whenReady(next),
    previousDoubt: whenReady(actions.previous),
  });

  return { answer, error, index, hasFinding, leadCaret: inSuspects || cursor.moved, ...actions };
}
