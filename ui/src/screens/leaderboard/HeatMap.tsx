import { Star, TriangleAlert } from "lucide-react";
import type { CSSProperties } from "react";
import type { Filter, RunScore, Slice } from "../../api";
import { formatCount, useText } from "../../i18n";
import type { Scale } from "../../shared/scores/format";
import { formatPercent, scaleOf } from "../../shared/scores/format";
import { useOverview } from "../../state";
import { usualRange } from "./axis";
import type { BoardView } from "./boardView";
import { strings } from "./strings";

const OUTLIER_SPREADS = 4;

export interface SliceColumn {
  key: string;
  title: string;
  startsGroup?: boolean;
  /** Without one, its cells open nothing. */
  filter?: Filter;
  of: (run: RunScore) => (Pick<Slice, "count" | "score"> & Partial<Slice>) | undefined;
}

export function HeatLegend({ judged }: { judged: boolean }) {
  const text = useText(strings);
  const { scheme } = useOverview();
  return (
    <div className="heat-legend muted">
      <span>
        {text.worse} <span className="heat-scale" /> {text.better}
      </span>
      <span>
        <Star size={11} className="heat-best" aria-hidden /> {text.best}
      </span>
      {judged && (
        <span>
          <TriangleAlert size={12} className="bad" aria-hidden />{" "}
          {text.unstable(scheme.unstable_above_pct)}
        </span>
      )}
    </div>
  );
}

interface HeatMapProps {
  view: BoardView;
  columns: SliceColumn[];
  scale?: Scale;
}

export function HeatMap({ view, columns, scale = scaleOf(view.board.metric) }: HeatMapProps) {
  const text = useText(strings);
  const { scheme } = useOverview();
  const { board } = view;
  const sign = scale.higherIsBetter ? 1 : -1;
  const signedScores = (runs: RunScore[], column: SliceColumn) =>
    runs.flatMap((run) => column.of(run)?.score ?? []).map((score) => sign * score);
  // Shades and stars come from the whole board, so that searching does not change them.
  const all = columns.flatMap((column) => signedScores(board.runs, column));
  const [worst, best] = usualRange(all, OUTLIER_SPREADS);
  const heatOf = (score: number) =>
    best > worst ? Math.min(1, Math.max(0, (score - worst) / (best - worst))) : 0.5;
  const ranked = board.runs.filter((run) => run.rank !== null);

  const cell = (run: RunScore, column: SliceColumn) => {
    const slice = column.of(run);
    if (!slice || slice.count === 0) return <span className="muted">–</span>;
    const signedScore = slice.score === null ? null : sign * slice.score;
    const isBest =
      ranked.length > 1 &&
      ranked.includes(run) &&
      signedScore === Math.max(...signedScores(ranked, column));
    const heat = signedScore === null ? 0 : heatOf(signedScore);
    const facts = [
      slice.scored !== undefined && text.sliceFacts(slice.scored, slice.count),
      board.judge && text.severeRate(formatPercent(slice.severe_rate_pct ?? 0)),
    ];
    const { filter } = column;
    const Tile = filter ? "button" : "div";
    return (
      <Tile
        className="heat-tile"
        style={{ "--heat": heat } as CSSProperties}
        title={facts.filter(Boolean).join(" · ")}
        {...(filter && { type: "button", onClick: () => view.open(run, filter) })}
      >
        {isBest && <Star size={11} className="heat-best" role="img" aria-label={text.best} />}
        {slice.score === null ? "–" : scale.format(slice.score)}
        {slice.unstable && (
          <TriangleAlert
            size={12}
            className="bad"
            role="img"
            aria-label={text.unstable(scheme.unstable_above_pct)}
          />
        )}
      </Tile>
    );
  };
  return (
    <div className="heat-frame">
      <table className="heat-map">
        <thead>
          <tr>
            <td />
            {columns.map((column) => (
              <th key={column.key} title={column.title} data-starts-group={column.startsGroup}>
                <div className="heat-title">{column.title}</div>
                <small className="muted">
                  {formatCount(Math.max(...board.runs.map((run) => column.of(run)?.count ?? 0)))}
                </small>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {view.runs.map((run) => (
            <tr key={run.run_name} data-run={run.run_name}>
              <th scope="row" title={run.run_name}>
                <div className="truncate">{run.run_name}</div>
              </th>
              {columns.map((column) => (
                <td key={column.key} data-slice={column.key} data-starts-group={column.startsGroup}>
                  {cell(run, column)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
