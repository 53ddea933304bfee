import type { SampleView } from "../../../api";
import { useText } from "../../../i18n";
import { openInferenceDialog } from "../../../shared/inference/open";
import { MARK_KEYS, useReviewCommands } from "../../../shared/keymap/keys";
import { toast, useOverview, useProse } from "../../../state";
import { clearOverride, confirmStale, edit, setMark, startTyping } from "../actions";
import { moveHunkCursor, takeChosenHunk, takePrediction } from "../diff/hunkActions";
import { groupsOf } from "./groups";
import { rejudge } from "./rejudge";
import { strings } from "./strings";
import type { RunView } from "./useRunView";

/**
 * Registers the commands for runs and diffs. They act on the sample `id`. `sample` is that sample,
 * once it has loaded.
 */
export function useRunCommands(id: string, sample: SampleView | undefined, view: RunView) {
  const text = useText(strings);
  const {
    scheme: { dimensions },
    runs,
  } = useOverview();
  const [isProse] = useProse();
  const filter = { ids: [id] };
  const { run } = view;
  const groups = sample && groupsOf(sample, view.runs);
  const order = groups?.flat().map((result) => result.run) ?? view.runs;

  const onRun = (action: (run: string, key?: string) => unknown) => ({
    enabled: run !== undefined,
    run: (key?: string) => run !== undefined && action(run, key),
  });
  const moveRun = (step: number) =>
    onRun((run) => view.setFocus({ run: order[order.indexOf(run) + step] ?? run }));
  const stepDimension = (step: number) =>
    onRun(() =>
      view.setFocus({ dimension: (view.dimension + step + dimensions.length) % dimensions.length }),
    );
  // Without a judge there is no mark to override, and a digit is more likely a slip.
  const isJudged = runs.some(({ name, judges }) => name === run && judges.some((it) => it.primary));
  const mark = (value: (key?: string) => number | null) =>
    onRun((run, key) => {
      const dimension = dimensions[view.dimension];
      if (dimension) setMark(id, run, dimension.id, value(key));
      view.setFocus({ picker: null });
    });

  useReviewCommands("runs", {
    nextRun: moveRun(1),
    previousRun: moveRun(-1),
    nextDimension: stepDimension(1),
    previousDimension: stepDimension(-1),
    mark: {
      ...mark((key = "") => MARK_KEYS.indexOf(key)),
      enabled: isJudged,
      keysLabel: "0–9",
      palette: false,
    },
    markTen: { ...mark(() => 10), enabled: isJudged },
    clearMark: mark(() => null),
    clearOverride: onRun((run) => clearOverride(id, run)),
    tags: onRun(() => view.setFocus({ picker: "tags" })),
    confirm: onRun((run) => edit(id, { run, confirm: true })),
    confirmStale: onRun(() => confirmStale(id)),
    rejudge: onRun((run) => rejudge(id, run, runs)),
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
