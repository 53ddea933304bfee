import { toCallError } from "../../../api";
import type { RunInfo } from "../../../api";
import { currentText, judgeName } from "../../../i18n";
import { enqueueEdit } from "../../../shared/editor";
import { startRejudging } from "../../../shared/inference/jobs";
import { openInferenceDialog } from "../../../shared/inference/open";
import { modelJudge } from "../../../shared/inference/servedJudge";
import { toast } from "../../../state";
import { strings } from "./strings";

/**
 * Asks the judge again about a sample. If no server is known for it yet, this opens the dialog: for
 * all runs if they have the same judge, or else for `focused`.
 */
export function rejudge(sample: string, focused: string, runs: RunInfo[]): void {
  const judges = runs.filter(({ hidden }) => !hidden).map(modelJudge);
  const isShared = new Set(judges.map((judge) => judge && judgeName(judge))).size === 1;
  enqueueEdit(sample, async () => {
    try {
      if (!(await startRejudging(sample))) toast(currentText(strings).nothingToRejudge);
    } catch (error) {
      if (toCallError(error).code !== "not_found") throw error;
      openInferenceDialog({
        task: "judge",
        run: isShared ? undefined : focused,
        filter: { ids: [sample] },
      });
    }
  });
}
