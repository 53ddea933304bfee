import { useCount } from "../../api";
import type { Query } from "../../api";
import { STATUSES, useText } from "../../i18n";
import { countConflicts, openConflicts } from "../../shared/conflicts/open";
import { openReview, useOverview } from "../../state";
import { isOpen } from "./findings";
import { strings } from "./strings";
import { useValidation, useIsOutdated } from "./validation";

/** One condition for freezing. */
export interface FreezeCondition {
  id: string;
  state: "passed" | "blocked" | "unknown";
  text: string;
  /** Opens the samples that stand in the way. */
  open?: () => void;
}

const KEPT = STATUSES.filter((status) => status !== "rejected");

function useFindingsCondition(): FreezeCondition {
  const { findings: text } = useText(strings).conditions;
  const result = useValidation((state) => state.result);
  const outdated = useIsOutdated();
  const id = "findings";
  if (!result || outdated) return { id, state: "unknown", text: text.unknown };
  const count = result.findings.filter((finding) => finding.blocks && isOpen(finding)).length;
  if (count > 0) return { id, state: "blocked", text: text.blocked(count) };
  return { id, state: "passed", text: text.passed };
}

/**
 * A condition that a queue is empty. Queues are cheap to count, so it stays current without
 * validation.
 */
function useQueueCondition(id: "stale" | "rework", queue: Query): FreezeCondition {
  const text = useText(strings).conditions[id];
  const { rejected } = useOverview().counts;
  const query = rejected > 0 ? { filter: { statuses: KEPT }, ...queue } : queue;
  const { count } = useCount(query);
  if (count === undefined) return { id, state: "unknown", text: "…" };
  if (count === 0) return { id, state: "passed", text: text.passed };
  return { id, state: "blocked", text: text.blocked(count), open: () => openReview(query) };
}

function useConflictsCondition(): FreezeCondition {
  const { conflicts: text } = useText(strings).conditions;
  const overview = useOverview();
  const id = "conflicts";
  const count = countConflicts(overview);
  if (count === 0) return { id, state: "passed", text: text.passed };
  return { id, state: "blocked", text: text.blocked(count), open: () => openConflicts(overview) };
}

/** Listed only where it blocks, since most workspaces were never cut into shares. */
function usePartialCopyConditions(): FreezeCondition[] {
  const { partialCopy: text } = useText(strings).conditions;
  return useOverview().partial_copy ? [{ id: "partial-copy", state: "blocked", text }] : [];
}

export function useFreezeConditions(): FreezeCondition[] {
  return [
    ...usePartialCopyConditions(),
    useFindingsCondition(),
    useQueueCondition("stale", { queue: "stale" }),
    useQueueCondition("rework", { queue: "all", filter: { statuses: ["rework"] } }),
    useConflictsCondition(),
  ];
}
