import { enqueueWrites } from "../../api";
import { toastError } from "../../state";
import { saveDraftsOf } from "./drafts";

/**
 * Runs `action` after the edits queued before it, and reports its failure in a toast. What was typed
 * into the sample is saved first, because a mark records the label that it was given for. `after`
 * runs whether or not the action failed.
 */
export function enqueueEdit(
  sample: string,
  action: () => Promise<unknown>,
  after?: () => void,
): void {
  enqueueWrites(async () => {
    await saveDraftsOf(sample).then(action).catch(toastError);
    after?.();
  });
}
