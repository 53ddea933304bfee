import type { SampleView } from "../../../api";
import { useText } from "../../../i18n";
import { openInferenceDialog } from "../../../shared/inference/open";
import { useReviewCommands } from "../../../shared/keymap/keys";
import { toast, useProse } from "../../../state";
import { startTyping } from "../actions";
import { moveHunkCursor, takeChosenHunk, takePrediction } from "../diff/hunkActions";
import { groupsOf } from "./groups";
import { strings } from "./strings";
import type { RunView } from "./useRunView";
import { onFocusedRun, useVerdictCommands } from "./useVerdictCommands";

/**
 * Registers the commands for runs and diffs. They act on the sample `id`. `sample` is that sample,
 * once it has loaded.
 */
export function useRunCommands(id: string, sample: SampleView | undefined, view: RunView) {
  const text = useText(strings);
  const [isProse] = useProse();
  const filter = { ids: [id] };
  const groups = sample && groupsOf(sample, view.runs);
  const order = groups?.flat().map((result) => result.run) ?? view.runs;

  const onRun = onFocusedRun(view);
  const moveRun = (step: number) =>
    onRun((run) => view.setFocus({ run: order[order.indexOf(run) + step] ?? run }));

  useVerdictCommands(id, view);
  useReviewCommands("runs", {
    nextRun: moveRun(1),
    previousRun: moveRun(-1),
    tags: onRun(() => view.setFocus({ picker: "tags" })),
    predictAgain: onRun((run) =>
      openInferenceDialog({ task: "predict", run, filter, again: true }),
    ),
    secondOpinion: onRun((run) => openInferenceDialog({ task: "judge", run, filter })),
    verdictNote: onRun((run) => startTyping({ sample: id, name: "note", run })),
    openAll: onRun(view.toggleAllOpen),
    pin: onRun(view.togglePin),
    compare: onRun(() => (view.canCompare ? view.toggleComparing() : toast(text.pinTwo))),
  });

  useReviewCommands("diff", {
    nextHunk: onRun((run) => moveHunkCursor(id, run, 1, isProse)),
    previousHunk: onRun((run) => moveHunkCursor(id, run, -1, isProse)),
    takeHunk: onRun((run) => takeChosenHunk(id, run, isProse)),
    takeAll: onRun((run) => takePrediction(id, run)),
    sideBySide: onRun(view.toggleSideBySide),
  });
}
