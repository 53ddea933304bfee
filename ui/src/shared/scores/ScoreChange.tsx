import type { TextMetric } from "../../api";
import { formatChange } from "../../i18n";
import { higherIsBetter } from "./format";

/**
 * A change of score, coloured by whether it is an improvement. `metric` is null for a judge's
 * score.
 */
export function ScoreChange({ change, metric }: { change: number; metric: TextMetric | null }) {
  const [size, digits] = metric === "exact" ? [100 * change, 1] : [change, metric ? 4 : 2];
  // A small change gets more digits, so that one correction in a large set still shows.
  const shown = formatChange(size, digits) ?? formatChange(size, digits + 2);
  if (!shown) return <span className="muted">–</span>;
  return <span className={change > 0 === higherIsBetter(metric) ? "good" : "bad"}>{shown}</span>;
}
