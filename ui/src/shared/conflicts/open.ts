import type { Overview } from "../../api";
import { openReview, showScreen } from "../../state";

export const countConflicts = ({ counts, conflicts }: Overview) =>
  counts.conflicts + conflicts.length;

/** The workspace's own come first, since they bear on every score. */
export function openConflicts({ conflicts }: Overview): void {
  if (conflicts.length > 0) showScreen("team");
  else openReview({ queue: "conflicts" });
}
