import { MARK_KEYS, useReviewCommands } from "../../../shared/keymap/keys";
import { useOverview } from "../../../state";
import { clearOverride, confirmStale, edit, setMark } from "../actions";
import { rejudge } from "./rejudge";
import type { RunView } from "./useRunView";

/** Makes commands that act on the run in focus, and are off while there is none. */
export const onFocusedRun =
  ({ run }: RunView) =>
  (action: (run: string, key?: string) => unknown) => ({
    enabled: run !== undefined,
    run: (key?: string) => run !== undefined && action(run, key),
  });

/** Registers the commands that change the verdict of the run in focus, on the sample `id`. */
export function useVerdictCommands(id: string, view: RunView): void {
  const {
    scheme: { dimensions },
    runs,
  } = useOverview();
  const { run } = view;
  const onRun = onFocusedRun(view);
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
    confirm: onRun((run) => edit(id, { run, confirm: true })),
    confirmStale: onRun(() => confirmStale(id)),
    rejudge: onRun((run) => rejudge(id, run, runs)),
  });
}
