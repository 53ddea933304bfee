import type { Board, Filter, RunScore, TextMetric } from "../api";
import { STATUSES } from "../i18n";
import { openSamples } from "../state";

/** No score counts a rejected sample, so no cell opens one. */
const COUNTED = STATUSES.filter((status) => status !== "rejected");

export const formatPercent = (percent: number) => `${percent.toFixed(1)}%`;

/** `metric` is null for a judge's score. */
export function formatScore(score: number, metric: TextMetric | null): string {
  if (metric === null) return score.toFixed(2);
  return metric === "exact" ? formatPercent(100 * score) : score.toFixed(4);
}

export function higherIsBetter(metric: TextMetric | null): boolean {
  return metric === null || metric === "exact";
}

/** A board as it is shown. */
export interface BoardView {
  board: Board;
  /** The runs that the search leaves, in rank order. */
  runs: RunScore[];
  /** Opens the samples behind one of a run's figures, worst first. */
  open: (run: RunScore, filter?: Filter, sort?: "score" | "ned") => void;
}

export function viewBoard(board: Board, search: string, commonOnly: boolean): BoardView {
  const wanted = search.trim().toLowerCase();
  const shared = commonOnly && !board.judge && { common_to: board.runs.map((run) => run.run_name) };
  return {
    board,
    runs: board.runs.filter((run) => run.run_name.toLowerCase().includes(wanted)),
    open: (run, filter, sort = board.judge ? "score" : "ned") =>
      openSamples(
        {
          statuses: COUNTED,
          ...shared,
          ...filter,
          run: run.run_name,
          judge: run.judge_key ?? undefined,
        },
        { sort, descending: sort === "ned" },
      ),
  };
}
