// The verdict that is to be marked next.

import { call, operationOptions, queryClient } from "../../api";
import type { BlindItem } from "../../api";
import { isServed } from "../../platform";
import { useAudit } from "./state";

const options = operationOptions("next_blind", null);

/**
 * Among other people, core is told the samples that this person is on or has answered. They would
 * otherwise be moved, in the middle of marking, to an earlier one that someone else has left.
 */
function readNextItem(): Promise<BlindItem | null> {
  const shown = queryClient.getQueryData(options.queryKey)?.sample ?? [];
  return call("next_blind", isServed ? useAudit.getState().answered.concat(shown) : null);
}

export const nextItemQuery = { ...options, queryFn: readNextItem };
