import { refresh, trackWrite } from "../../api";
import { toastError } from "../../state";
import { flushDraftsOf } from "./drafts";

let lastAction: Promise<unknown> = Promise.resolve();

/** Runs `action` after the earlier ones, and after saving what was typed: marks remember the label. */
export function inTurn(sample: string, action: () => Promise<unknown>, after?: () => void): void {
  const turn = lastAction
    .then(() => flushDraftsOf(sample))
    .then(action)
    .catch(toastError)
    .then(after);
  lastAction = turn;
  void trackWrite(turn).then(() => (lastAction === turn ? refresh() : undefined));
}
