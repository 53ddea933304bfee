import type { Counts } from "../../api";
import type { Attention, Matter } from "./useAttention";

export type Step =
  | Exclude<Matter, "empty" | "refusal" | "loop" | "cut_short" | "doubtfulVerdicts">
  | "import"
  | "draft"
  | "review"
  | "release";

const STEPS: readonly string[] = [
  "conflicts",
  "unlabelled",
  "likelyErrors",
  "drafts",
  "proposals",
  "unread",
  "stale",
  "rework",
] satisfies Step[];

/**
 * The one best thing to do next. Undefined while something more pressing is still being counted.
 * A failed prediction or a doubtful verdict is never the step, since it may rightly stay as it is.
 */
export function nextStep(
  attention: Pick<Attention, "matter" | "count">[],
  counts: Counts,
): Step | undefined {
  if (counts.total === 0) return "import";
  const hasBegun = counts.unreviewed < counts.total;
  for (const { matter, count } of attention) {
    // Someone who has begun to review without the reader has decided against it.
    if (!STEPS.includes(matter) || (matter === "unread" && hasBegun)) continue;
    if (count === undefined) return undefined;
    if (count === 0) continue;
    return matter === "unlabelled" && 2 * count > counts.total ? "draft" : (matter as Step);
  }
  return counts.unreviewed > 0 ? "review" : "release";
}
