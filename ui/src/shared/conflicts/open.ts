import type { Overview } from "../../api";
import { openReview, showScreen } from "../../state";

export const countConflicts = ({ counts, conflicts }: Overview) =>
  counts.conflicts + conflicts.length;

/**
 * Opens the conflicts. Those in the workspace's settings come first, since they affect every score.
 */
export function openConflicts({ conflicts }: Overview): void {
  if (conflicts.length > 0) showScreen("team");
  else openReview({ queue: "conflicts" });
}
