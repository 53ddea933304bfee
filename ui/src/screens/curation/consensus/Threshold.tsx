import { useMemo } from "react";
import { useText } from "../../../i18n";
import { formatPermille, FULL, histogram } from "./confidence";
import { strings } from "./strings";

const TICKS = [0, 20, 40, 60, 80, 100];

interface ThresholdProps {
  confidences: readonly number[] | undefined;
  permille: number;
  onChange: (permille: number) => void;
}

/** A slider for the threshold, drawn over a histogram of the votes' confidences. */
export function Threshold({ confidences, permille, onChange }: ThresholdProps) {
  const text = useText(strings);
  const { floor, step, counts } = useMemo(() => histogram(confidences ?? []), [confidences]);
  const valueAt = (at: number) => floor + at * step;
  const cut = counts.findIndex((_, at) => valueAt(at) >= permille);
  const most = Math.max(1, ...counts);
  return (
    <div className="threshold">
      <div className="threshold-bars" aria-hidden>
        {counts.map((count, at) => (
          <div
            key={at}
            title={text.bin(formatPermille(valueAt(at)), count)}
            data-passes={at >= cut}
            data-cut={at === cut}
            onClick={() => onChange(valueAt(at))}
          >
            {count > 0 && <div style={{ height: `${(100 * count) / most}%` }} />}
          </div>
        ))}
      </div>
      <input
        type="range"
        name="threshold"
        aria-label={text.threshold}
        aria-valuetext={formatPermille(permille)}
        min={floor}
        max={FULL}
        step={step}
        value={valueAt(cut)}
        onChange={(event) => onChange(event.target.valueAsNumber)}
      />
      <div className="threshold-ticks muted" aria-hidden>
        {TICKS.map((at) => (
          <span key={at}>{formatPermille(valueAt(at))}</span>
        ))}
      </div>
    </div>
  );
}
