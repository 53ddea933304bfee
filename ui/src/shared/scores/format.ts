// How scores are written, and which way is better.

import type { Board, Estimate, RunScore, TextMetric } from "../../api";
import { judgeName, promptGroupName } from "../../i18n";

export const formatPercent = (percent: number) => `${percent.toFixed(1)}%`;

/** Formats a score. `metric` is null for a judge's score. */
export function formatScore(score: number, metric: TextMetric | null): string {
  const shown =
    metric === "exact" ? formatPercent(100 * score) : score.toFixed(metric === null ? 2 : 4);
  return shown.replace("-", "−");
}

export function formatRange({ low, high }: Estimate, metric: TextMetric | null): string {
  const [from, to] = [low, high].map((bound) =>
    metric === null ? bound.toFixed(1).replace("-", "−") : formatScore(bound, metric),
  );
  return low < 0 ? `${from} … ${to}` : `${from}–${to}`;
}

export function higherIsBetter(metric: TextMetric | null): boolean {
  return metric === null || metric === "exact";
}

/** How a figure is formatted, and whether higher is better. */
export interface Scale {
  format: (score: number) => string;
  higherIsBetter: boolean;
}

export const scaleOf = (metric: TextMetric | null): Scale => ({
  format: (score) => formatScore(score, metric),
  higherIsBetter: higherIsBetter(metric),
});

/** A board's title: its prompt group, and its judge or metric. */
export function boardTitle(board: Pick<Board, "prompt_group" | "judge" | "metric">): string {
  const basis = board.judge
    ? judgeName(board.judge)
    : board.metric?.toUpperCase().replaceAll("_", " ");
  return [promptGroupName(board.prompt_group), basis].filter(Boolean).join(" · ");
}

/** Whether a board has anything to score its runs against. A set with no labels has not. */
export const hasScores = ({ runs }: Board) => runs.some((run) => run.coverage.expected > 0);

/** How far a run's score has moved since the import, as exactly as that is known. */
export const changeOf = (run: RunScore) => run.fine_change ?? run.change ?? 0;
