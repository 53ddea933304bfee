import type { ReactNode } from "react";
import type { Filter, Flag, JudgedScore, RunScore, TextMetric } from "../../api";
import { Badge } from "../../components";
import { formatCount, useSchemeNames, useText } from "../../i18n";
import { changeOf, formatPercent, formatRange, formatScore } from "../../shared/scores/format";
import { metricNames } from "../../shared/scores/metricNames";
import { ScoreChange } from "../../shared/scores/ScoreChange";
import { useLayout } from "../../state";
import type { BoardView } from "./boardView";
import { formOf, METRICS, withForm } from "./metricForms";
import { usePageColumns } from "./pageColumns";
import { strings } from "./strings";

export interface Cell {
  /** What the column sorts by. */
  value: number | string;
  shown: ReactNode;
  /** Narrows the run's samples to those behind the figure. */
  filter?: Filter;
  sort?: "ned";
  /** It opens the head-to-head, not the samples. */
  compares?: boolean;
}

export interface Column {
  key: string;
  heading: readonly string[];
  cell: (run: RunScore) => Cell | null;
}

export const useAllColumns = () => useLayout("leaderboard.allColumns", false);

const PARTS_OF_A_PAGE = ["text_edit", "formula_cdm", "table_teds", "read_order_edit", "content"];
const USAGE = ["tokens", "seconds", "cost_per_thousand"] as const;

/** Whether a column is shown without being asked for. Some are only when they have something to say. */
export function isMain({ key }: Column, { board: { runs } }: BoardView): boolean {
  if (key === "change") return runs.some(changeOf);
  if (key === "stale") return runs.some((run) => run.stale_verdicts > 0);
  if (["coverage", "scored", "missing"].includes(key))
    return runs.some(({ coverage }) => coverage.answered < coverage.expected);
  return (
    key === "interval" || USAGE.some((usage) => usage === key) || PARTS_OF_A_PAGE.includes(key)
  );
}

function changeCell(run: RunScore, metric: TextMetric | null): Cell | null {
  const change = changeOf(run);
  return change ? { value: change, shown: <ScoreChange change={change} metric={metric} /> } : null;
}

const score = (value: number): Cell => ({ value, shown: formatScore(value, null) });
const rate = (value: number, opens: Flag): Cell => ({
  value,
  shown: formatPercent(value),
  filter: { flags: [opens] },
});

function flagCount(value: number, flag: Flag, tone: "warn" | "accent"): Cell {
  const shown =
    value > 0 ? <Badge tone={tone}>{formatCount(value)}</Badge> : <span className="muted">0</span>;
  return { value, shown, filter: { flags: [flag] } };
}

/** A count out of a total. If it falls short, the cell opens the samples that are missing. */
function coverageCell(value: number, total: number, missingFlag: Flag): Cell {
  if (value >= total) return { value, shown: formatCount(value) };
  return {
    value,
    shown: <span className="warn">{`${formatCount(value)}/${formatCount(total)}`}</span>,
    filter: { flags: [missingFlag] },
  };
}

export function useColumns({ board, intervals }: BoardView): Column[] {
  const { metric, runs } = board;
  const metrics = useText(metricNames);
  const text = useText(strings);
  const names = useSchemeNames();
  const { figures, missing } = usePageColumns(board);
  const column = (key: keyof typeof text.columns, cell: Column["cell"]): Column => ({
    key,
    heading: text.columns[key],
    cell,
  });
  const change = column("change", (run) => changeCell(run, metric));
  const interval = column("interval", ({ run_name }) => {
    const found = intervals[run_name];
    if (!found) return null;
    const shown = <span className="muted">{formatRange(found, metric)}</span>;
    return { value: found.low, shown, compares: runs.length > 1 };
  });

  const usage = USAGE.filter((key) => runs.some((run) => run.usage[key] !== null)).map((key) =>
    column(key, ({ usage: { [key]: value } }) =>
      value === null
        ? null
        : { value, shown: key === "tokens" ? formatCount(Math.round(value)) : value.toFixed(2) },
    ),
  );

  if (board.pages)
    return [...figures.slice(0, 1), interval, change, missing, ...figures.slice(1), ...usage];

  if (metric !== null) {
    const textColumn = (key: TextMetric): Column => ({
      key,
      heading: [metrics[key]],
      cell(run) {
        const value = run.text[key];
        return { value, shown: formatScore(value, key), filter: { flags: ["inexact"] } };
      },
    });
    // A partial run's score is over its own samples, and its text metrics are over the whole set.
    const hasPartial = runs.some((run) => run.partial);
    const ownScore = column("ownScore", (run) => ({
      value: run.score,
      shown: formatScore(run.score, metric),
    }));
    return [
      hasPartial ? ownScore : textColumn(metric),
      interval,
      change,
      ...METRICS.map((base) => withForm(base, formOf(metric)))
        .filter((other) => hasPartial || other !== metric)
        .map(textColumn),
      column("coverage", (run) =>
        coverageCell(run.text.predicted, run.text.labelled, "unpredicted"),
      ),
      ...usage,
    ];
  }

  const judged = (key: keyof typeof text.columns, cell: (score: JudgedScore) => Cell | null) =>
    column(key, (run) => run.judged && cell(run.judged));
  const final = judged("final", (run) => score(run.final_score_v5));
  // The two are one column while no run lacks a verdict.
  const differ = runs.some((run) => run.score !== run.judged?.final_score_v5);
  return [
    differ ? column("score", (run) => score(run.score)) : final,
    interval,
    change,
    ...(differ ? [final] : []),
    judged("raw", (run) => score(run.raw_score_v5)),
    judged("weighted", (run) => score(run.category_weighted_score_v5)),
    judged("mean", (run) => score(run.global_sample_mean_score_v5)),
    judged("scored", (run) =>
      coverageCell(run.scored_records, run.scored_records + run.missing_records, "missing"),
    ),
    judged("usable", (run) => rate(run.direct_usable_rate_pct, "unusable")),
    judged("completion", (run) => rate(run.completion_rate_pct, "incomplete")),
    judged("safety", (run) => rate(run.safety_score_pct, "severe")),
    judged("ned", ({ avg_ned }) => ({
      value: avg_ned,
      shown: formatScore(avg_ned, "ned"),
      filter: { flags: ["inexact"] },
      sort: "ned",
    })),
    judged("weakestCategory", ({ weakest_category: id }) =>
      id === null
        ? null
        : {
            value: id,
            shown: <span title={names.category(id)}>{id}</span>,
            filter: { categories: [id] },
          },
    ),
    judged("weakestDifficulty", ({ weakest_difficulty: id }) =>
      id === null
        ? null
        : { value: id, shown: names.difficulty(id), filter: { difficulties: [id] } },
    ),
    column("stale", (run) => flagCount(run.stale_verdicts, "stale", "warn")),
    column("overridden", (run) => flagCount(run.overridden_verdicts, "overridden", "accent")),
    ...usage,
  ];
}
