import {
  call,
  useCount,
  useOperation,
  type Filter,
  type PredictionFault,
  mayCall,
} from "../../api";
import { countConflicts, openConflicts } from "../../shared/conflicts/open";
import { withoutExcluded } from "../../shared/filter/counted";
import { useRunScores } from "../../shared/scores/useRunScores";
import {
  openDoubts,
  openReview,
  openSamples,
  toastError,
  useHasJudge,
  useOverview,
} from "../../state";
import { useExamined } from "./useExamined";

export type Matter =
  | "conflicts"
  | "unlabelled"
  | "likelyErrors"
  | "unread"
  | "drafts"
  | "proposals"
  | "stale"
  | "doubtfulVerdicts"
  | "rework"
  | PredictionFault;

export interface Attention {
  matter: Matter;
  /** Undefined while it is being counted. */
  count: number | undefined;
  open: () => void;
}

function useFlagged(fault: PredictionFault): Attention {
  const filter: Filter = { ...withoutExcluded(useOverview().counts), flags: [fault] };
  return { matter: fault, count: useCount({ filter }).count, open: () => openSamples(filter) };
}

function openUnread(): void {
  call("unread_samples", null).then((ids) => openSamples({ ids }), toastError);
}

/** Everything that can need attention, the most pressing first. */
export function useAttention(): Attention[] {
  const overview = useOverview();
  const { counts } = overview;
  const hasJudge = useHasJudge();
  const read = useOperation("reader_status", null).data?.counts;
  const summary = useExamined();
  const verdicts = useOperation(
    "first_page",
    { queue: "verdicts", limit: 0 },
    { enabled: hasJudge },
  );
  const hasStale = useRunScores().boards.some(({ runs }) => runs.some((run) => run.stale_verdicts));
  const stale = useOperation("first_page", { queue: "stale", limit: 0 }, { enabled: hasStale });
  const inQueue = (queue: "unlabelled" | "drafts" | "proposals" | "stale" | "verdicts") => () =>
    openReview({ queue });
  return [
    { matter: "conflicts", count: countConflicts(overview), open: () => openConflicts(overview) },
    { matter: "unlabelled", count: counts.unlabelled, open: inQueue("unlabelled") },
    { matter: "likelyErrors", count: summary?.likely, open: openDoubts },
    {
      matter: "drafts",
      count: useCount({ filter: { ...withoutExcluded(counts), flags: ["model_made"] } }).count,
      open: inQueue("drafts"),
    },
    {
      matter: "proposals",
      count: useCount({ queue: "proposals" }).count,
      open: inQueue("proposals"),
    },
    {
      matter: "unread",
      count: mayCall("reader_status") ? read && read.images - read.read : 0,
      open: openUnread,
    },
    { matter: "stale", count: hasStale ? stale.data?.total : 0, open: inQueue("stale") },
    {
      matter: "doubtfulVerdicts",
      count: hasJudge ? verdicts.data?.total : 0,
      open: inQueue("verdicts"),
    },
    {
      matter: "rework",
      count: counts.rework,
      open: () => openReview({ filter: { statuses: ["rework"] } }),
    },
    useFlagged("refusal"),
    useFlagged("empty"),
    useFlagged("loop"),
    useFlagged("cut_short"),
  ];
}
