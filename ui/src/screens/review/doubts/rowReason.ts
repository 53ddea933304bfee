// The reason in a suspect's row of the queue. It follows the doubt that the keys act on.

import { useEffect } from "react";
import type { Localised } from "../../../api";
import { useOpenQueue } from "../../../shared/queue/openQueue";
import { createWorkspaceStore } from "../../../state";

/** By sample, for the queue that has this number in core. */
const useReasons = createWorkspaceStore<{
  queue: number | null;
  reasons: ReadonlyMap<string, Localised | undefined>;
}>({ queue: null, reasons: new Map() });

function setReason(queue: number, sample: string, reason: Localised | undefined) {
  const known = useReasons.getState();
  const reasons = new Map(known.queue === queue ? known.reasons : []);
  useReasons.setState({ queue, reasons: reasons.set(sample, reason) });
}

/** `current` is the doubt that the keys act on, and `first` the one that a later visit starts at. */
export function useShowReasonInRow(sample: string, current?: Localised, first?: Localised): void {
  const queue = useOpenQueue(({ opened }) =>
    opened?.query.queue === "suspects" ? opened.queue : null,
  );
  useEffect(() => {
    if (queue === null || !current) return;
    setReason(queue, sample, current);
    return () => setReason(queue, sample, first);
  }, [queue, sample, current, first]);
}

/**
 * The reason for a sample's row. Undefined if the sample has not been opened, and its row then
 * keeps the reason that it was listed with.
 */
export function useRowReason(sample: string): Localised | undefined {
  const queue = useOpenQueue(({ opened }) => opened?.queue);
  return useReasons((known) => (known.queue === queue ? known.reasons.get(sample) : undefined));
}
