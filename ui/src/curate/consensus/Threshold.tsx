import { useMemo } from "react";
import { useText } from "../../i18n";
import { histogram } from "./confidence";
import { strings } from "./strings";

const TICKS = [0, 25, 50, 75, 100];

interface ThresholdProps {
  confidences: readonly number[] | undefined;
  percent: number;
  onChange: (percent: number) => void;
}

/** A slider laid over the distribution that it cuts. */
export function Threshold({ confidences, percent, onChange }: ThresholdProps) {
  const text = useText(strings);
  const counts = useMemo(() => histogram(confidences ?? []), [confidences]);
  const most = Math.max(1, ...counts);
  return (
    <div className="threshold">
      <div className="threshold-bars" aria-hidden>
        {counts.map((count, at) => (
          <div
            key={at}
            title={text.bin(`${at}%`, count)}
            data-passes={at >= percent}
            data-cut={at === percent}
            onClick={() => onChange(at)}
          >
            {count > 0 && <div style={{ height: `${(100 * count) / most}%` }} />}
          </div>
        ))}
      </div>
      <input
        type="range"
        name="threshold"
        aria-label={text.threshold}
        aria-valuetext={`${percent}%`}
        value={percent}
        onChange={(event) => onChange(event.target.valueAsNumber)}
      />
      <div className="threshold-ticks muted" aria-hidden>
        {TICKS.map((tick) => (
          <span key={tick}>{tick}%</span>
        ))}
      </div>
    </div>
  );
}
