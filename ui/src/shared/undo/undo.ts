import { SerialQueue, toCallError, write } from "../../api";
import type { Reversal } from "../../api";
import { currentText } from "../../i18n";
import {
  openReview,
  requireSaved,
  showDialog,
  toast,
  toastError,
  useNavigation,
} from "../../state";
import { useDialog } from "../../state/dialogs";
import { requery } from "../queue/openQueue";
import { strings } from "./strings";

type Direction = "undo" | "redo";

/** Says what was undone or redone, since it may be out of sight. */
export function announce(direction: Direction, { what, samples, kind }: Reversal): void {
  const text = currentText(strings);
  const only = kind === "edit" && samples.length === 1 ? samples[0] : undefined;
  const { screen, reviewQuery, reviewSample } = useNavigation.getState();
  const inView =
    screen === "doubts" || (["review", "sheet"].includes(screen) && reviewSample === only);
  const show =
    only && !inView ? { label: text.show, run: () => openReview(reviewQuery, only) } : undefined;
  const redo = { label: text.redo.title, run: () => stepHistory("redo") };
  const action = direction === "undo" && kind !== "edit" ? redo : show;
  // An import or a job can bring samples, or take them away.
  if (kind !== "edit") requery(reviewQuery);
  toast(text[direction].done(currentText(what)), { action });
}

/** Resolves to the samples that changed. */
async function step(direction: Direction): Promise<string[]> {
  // Drop the presses that were waiting when an earlier one opened the dialog.
  if (useDialog.getState().dialog?.kind === "undo") return [];
  try {
    await requireSaved();
    const outcome =
      direction === "undo" ? await write("undo_or_ask", null) : { done: await write("redo", null) };
    if ("done" in outcome) {
      announce(direction, outcome.done);
      return outcome.done.samples;
    }
    showDialog({ kind: "undo", what: outcome.ask_first });
  } catch (error) {
    if (toCallError(error).code === "not_found") toast(currentText(strings)[direction].nothing);
    else toastError(error);
  }
  return [];
}

const steps = new SerialQueue();
type Follower = (samples: string[]) => Promise<void> | void;
const followers = new Set<Follower>();

/** Has each undo and redo wait for `follow` before it counts as done, until the returned function is called. */
export function followHistory(follow: Follower): () => void {
  followers.add(follow);
  return () => void followers.delete(follow);
}

export const isSteppingHistory = () => !steps.isIdle;

/** Undoes or redoes one step, after those that were asked for earlier. */
export function stepHistory(direction: Direction): Promise<void> {
  return steps.enqueue(async () => {
    const samples = await step(direction);
    for (const follow of followers) await follow(samples);
  });
}
