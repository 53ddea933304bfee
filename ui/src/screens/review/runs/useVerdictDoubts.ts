import { useLayoutEffect, useRef } from "react";
import { useOperation } from "../../../api";
import { setCleared } from "../../../shared/queue/openQueue";
import { useNavigation } from "../../../state";
import type { RunView } from "./useRunView";

export function useVerdictDoubt(sample: string, run: string) {
  return useOperation("doubtful_verdicts", { id: sample }).data?.find((it) => it.run === run);
}

/**
 * In the queue of doubtful verdicts, focuses the most urgent run on arrival, and marks the sample
 * done once no doubt is left.
 */
export function useVerdictQueue(sample: string, { setFocus }: RunView): void {
  const { queue, filter } = useNavigation((state) => state.reviewQuery);
  const enabled = queue === "verdicts";
  const doubts = useOperation("doubtful_verdicts", { id: sample }, { enabled }).data;
  const arrived = useRef<string>(null);
  useLayoutEffect(() => {
    if (!enabled || !doubts) return;
    const first = doubts.find(({ run }) => !filter?.run || run === filter.run);
    setCleared(sample, first === undefined);
    if (first && arrived.current !== sample) setFocus({ run: first.run });
    arrived.current = sample;
  }, [enabled, doubts, sample, filter?.run, setFocus]);
}
