// The chart of a board, drawn in a column of its table: each run's score within its interval.

import type { RunScore } from "../../api";
import { useText } from "../../i18n";
import { higherIsBetter } from "../../shared/scores/format";
import { ticksCovering, usualRange } from "./axis";
import type { BoardView } from "./boardView";
import { strings } from "./strings";

const OUTLIER_SPREADS = 20;
/** Among fewer runs, none is an outlier. */
const FEWEST_WITH_AN_OUTLIER = 5;

export type Axis = ReturnType<typeof axisOf>;

/** The axis of a whole board, so that searching does not change it. Better is always to the right. */
export function axisOf({ board: { runs, metric }, intervals }: BoardView) {
  const scores = runs.map(({ score }) => score);
  const [lowest, highest] = usualRange(
    scores,
    runs.length < FEWEST_WITH_AN_OUTLIER ? 0 : OUTLIER_SPREADS,
  );
  const drawn = runs.filter(({ score }) => lowest <= score && score <= highest);
  const values = drawn.flatMap(({ run_name, score }) => {
    const { low = score, high = score } = intervals[run_name] ?? {};
    return [low, score, high];
  });
  const ticks = ticksCovering(Math.min(...values), Math.max(...values));
  const [least = 0, most = 1] = [ticks[0], ticks.at(-1)];
  return {
    ticks,
    label: (tick: number) => (metric === "exact" ? `${Math.round(1000 * tick) / 10}%` : tick),
    covers: (value: number) => least <= value && value <= most,
    percentAt(value: number) {
      const fraction = Math.min(1, Math.max(0, (value - least) / (most - least)));
      return 100 * (higherIsBetter(metric) ? fraction : 1 - fraction);
    },
  };
}

export function ChartHeading({ axis }: { axis: Axis }) {
  return (
    <th className="chart-column">
      <span className="visually-hidden">{useText(strings).chart}</span>
      <div className="chart-axis" aria-hidden>
        {axis.ticks.map((tick) => (
          <span key={tick} style={{ left: `${axis.percentAt(tick)}%` }}>
            {axis.label(tick)}
          </span>
        ))}
      </div>
    </th>
  );
}

/** Screen readers skip it, because the numbers are beside it. */
export function ChartCell({ axis, view, run }: { axis: Axis; view: BoardView; run: RunScore }) {
  const text = useText(strings);
  const { low = run.score, high = run.score } = view.intervals[run.run_name] ?? {};
  const ends = [axis.percentAt(low), axis.percentAt(high)];
  const at = axis.percentAt(run.score);
  const beyond = axis.covers(run.score) ? undefined : at > 50 ? "right" : "left";
  return (
    <td className="chart-column">
      <div
        className="chart-row"
        data-ranked={run.rank !== null}
        title={beyond && text.offChart}
        aria-hidden
      >
        {axis.ticks.map((tick) => (
          <i key={tick} style={{ left: `${axis.percentAt(tick)}%` }} />
        ))}
        <span style={{ left: `${Math.min(...ends)}%`, right: `${100 - Math.max(...ends)}%` }} />
        <b style={{ left: `${at}%` }} data-beyond={beyond} />
      </div>
    </td>
  );
}
