import type { PlotPoint } from "../../api";
import { useText } from "../../i18n";
import { strings } from "./strings";

const TICKS = [0, 25, 50, 75, 100];
const SMALLEST_RADIUS = 0.9;
const LARGEST_RADIUS = 5;

interface AgreementPlotProps {
  name: string;
  /** The titles of the horizontal axis and of the vertical one. */
  axes: [string, string];
  points: PlotPoint[];
}

/** One rater's scores against people's. A dot's area is its number of verdicts. */
export function AgreementPlot({ name, axes, points }: AgreementPlotProps) {
  const text = useText(strings);
  const most = Math.max(4, ...points.map(({ count }) => count));
  return (
    <svg
      className="agreement-plot"
      viewBox="-22 -7 129 128"
      role="img"
      aria-label={text.plot(name)}
    >
      {TICKS.map((tick) => (
        <g key={tick}>
          <path d={`M${tick} 0V100M0 ${tick}H100`} />
          <text x={tick} y={110}>
            {tick}
          </text>
          <text x={-10} y={101.5 - tick}>
            {tick}
          </text>
        </g>
      ))}
      <path className="diagonal" d="M0 100L100 0" />
      <text x={50} y={118}>
        {axes[0]}
      </text>
      <text transform="translate(-17 50) rotate(-90)">{axes[1]}</text>
      {points.map(({ people, judge, count }) => (
        <circle
          key={`${people} ${judge}`}
          cx={people}
          cy={100 - judge}
          r={Math.max(SMALLEST_RADIUS, LARGEST_RADIUS * Math.sqrt(count / most))}
        >
          <title>{text.point(people, judge, count)}</title>
        </circle>
      ))}
    </svg>
  );
}
