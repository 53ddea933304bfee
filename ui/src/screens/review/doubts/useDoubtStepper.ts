// Stepping through a sample's doubts and answering them, for labels and for pages alike.
// A key acts only on a doubt that is on screen. One that is pressed sooner waits for it.

import { use, useState } from "react";
import { write } from "../../../api";
import type { Localised } from "../../../api";
import { OnScreen } from "../../../commands";
import { enqueueEdit } from "../../../shared/editor";
import { useReviewCommands } from "../../../shared/keymap/keys";
import { useNavigation } from "../../../state";
import { useShowReasonInRow } from "./rowReason";

/** The sample that the reviewer has gone to. The sample on screen can lag behind it. */
export interface ReviewPosition {
  id: string;
  /** Whether doubts and proposals are hidden, as they are before a spot check is decided. */
  blind: boolean;
  onAdvance: () => void;
}

/** `isCurrent` says that `sample` is on screen and is the one that the reviewer has gone to. */
export function useDoubtVisibility(sample: string, position: ReviewPosition) {
  const queue = useNavigation((state) => state.reviewQuery.queue);
  const isCurrent = use(OnScreen) && position.id === sample;
  // In a spot check, whether to hide the doubts is known only for the current sample.
  const isHidden = position.blind || (queue === "spot_check" && !isCurrent);
  return { isCurrent, isHidden, inSuspects: queue === "suspects" };
}

type Answer = "accept" | "dismiss";

/** The doubts of a label or of a page, and what differs between the two. */
interface DoubtList<Doubt> {
  doubts: readonly Doubt[];
  /** The index of the doubt that the keys act on, or -1. */
  index: number;
  moveTo: (index: number) => void;
  /** False while the doubts are loading. */
  isLoaded: boolean;
  /** While this is false, the keys for doubts wait. */
  isReadyForKeys: () => boolean;
  allows: (answer: Answer, doubt: Doubt) => boolean;
  /** Makes the change that the doubt suggests. */
  accept: (doubt: Doubt) => Promise<unknown>;
  beforeAnswer?: (index: number) => void;
  afterAnswer?: (index: number) => void;
}

/** Registers the keys for doubts, and returns the same actions for buttons. */
export function useDoubtStepper<Doubt extends { key: string; reason: Localised }>(
  sample: string,
  position: ReviewPosition,
  list: DoubtList<Doubt>,
) {
  const { doubts, index, moveTo } = list;
  const { isCurrent } = useDoubtVisibility(sample, position);
  const [isAnswering, setAnswering] = useState(false);
  const isIdle = isCurrent && !isAnswering;
  const canAct = isIdle && list.isLoaded;

  function answer(choice: Answer, at: number) {
    const doubt = doubts[at];
    if (!canAct || !doubt || !list.allows(choice, doubt)) return;
    const dismiss = () => write("edit", { edits: [{ sample, dismiss: doubt.key }], gesture: null });
    const finish = () => {
      list.afterAnswer?.(at);
      setAnswering(false);
    };
    list.beforeAnswer?.(at);
    setAnswering(true);
    enqueueEdit(
      sample,
      choice === "accept" ? () => list.accept(doubt) : dismiss,
      // The new doubts reach the screen one task after they have been read.
      () => setTimeout(finish),
    );
  }

  function next() {
    if (!canAct) return;
    if (index + 1 < doubts.length) moveTo(index + 1);
    else position.onAdvance();
  }

  const previous = () => moveTo(Math.max(0, index - 1));
  const accept = (at: number) => answer("accept", at);
  const dismiss = (at: number) => answer("dismiss", at);

  useShowReasonInRow(sample, isCurrent ? doubts[index]?.reason : undefined, doubts[0]?.reason);
  const isReady = () => isIdle && list.isReadyForKeys();
  useReviewCommands("doubts", {
    acceptDoubt: { run: () => accept(index), isReady },
    dismissDoubt: { run: () => dismiss(index), isReady },
    nextDoubt: { run: next, isReady },
    previousDoubt: { run: previous, isReady },
  });
  return { canAct, accept, dismiss, next, previous };
}
