import { useCount } from "../../api";
import type { Query } from "../../api";
import { STATUSES, useText } from "../../i18n";
import { countConflicts, openConflicts } from "../../shared/conflicts/open";
import { openReview, useOverview } from "../../state";
import { useCheck, useIsOutdated } from "./check";
import { isOpen } from "./findings";
import { strings } from "./strings";

/** One condition for freezing. */
export interface Gate {
  id: string;
  state: "passed" | "blocked" | "unknown";
  text: string;
  /** Opens the samples that stand in the way. */
  open?: () => void;
}

const KEPT = STATUSES.filter((status) => status !== "rejected");

function useFindingsGate(): Gate {
  const { findings: text } = useText(strings).gates;
  const result = useCheck((state) => state.result);
  const outdated = useIsOutdated();
  const id = "findings";
  if (!result || outdated) return { id, state: "unknown", text: text.unknown };
  const count = result.findings.filter((finding) => finding.blocks && isOpen(finding)).length;
  if (count > 0) return { id, state: "blocked", text: text.blocked(count) };
  return { id, state: "passed", text: text.passed };
}

/** Queues are cheap to list, so these follow the workspace without a check. */
function useQueueGate(id: "stale" | "rework", queue: Query): Gate {
  const text = useText(strings).gates[id];
  const { rejected } = useOverview().counts;
  const query = rejected > 0 ? { filter: { statuses: KEPT }, ...queue } : queue;
  const { count } = useCount(query);
  if (count === undefined) return { id, state: "unknown", text: "…" };
  if (count === 0) return { id, state: "passed", text: text.passed };
  return { id, state: "blocked", text: text.blocked(count), open: () => openReview(query) };
}

function useConflictsGate(): Gate {
  const { conflicts: text } = useText(strings).gates;
  const overview = useOverview();
  const [id, count] = ["conflicts", countConflicts(overview)];
  if (count === 0) return { id, state: "passed", text: text.passed };
  return { id, state: "blocked", text: text.blocked(count), open: () => openConflicts(overview) };
}

/** Listed only where it blocks, since most workspaces were never cut into shares. */
function usePartialCopyGates(): Gate[] {
  const { partialCopy: text } = useText(strings).gates;
  return useOverview().partial_copy ? [{ id: "partial-copy", state: "blocked", text }] : [];
}

export function useGates(): Gate[] {
  return [
    ...usePartialCopyGates(),
    useFindingsGate(),
    useQueueGate("stale", { queue: "stale" }),
    useQueueGate("rework", { queue: "all", filter: { statuses: ["rework"] } }),
    useConflictsGate(),
  ];
}
