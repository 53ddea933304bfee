import type { Estimate } from "../api/bindings";

interface IntervalBarProps {
  interval: Estimate | null;
  /** A value to hold it against, drawn as a tick. */
  reference?: number;
  /** Every value that the scale has to hold, so that bars which share them line up. */
  scale: number[];
}

/** An estimate as a dot within its interval. The figures stand beside it, so it is only a picture. */
export function IntervalBar({ interval, reference, scale }: IntervalBarProps) {
  const least = Math.min(...scale);
  const most = Math.max(...scale);
  const at = (value: number) => (most > least ? (100 * (value - least)) / (most - least) : 50);
  return (
    <span className="interval-bar" aria-hidden>
      {interval && (
        <>
          <span style={{ left: `${at(interval.low)}%`, right: `${100 - at(interval.high)}%` }} />
          <b style={{ left: `${at(interval.estimate)}%` }} />
        </>
      )}
      {reference !== undefined && <i style={{ left: `${at(reference)}%` }} />}
    </span>
  );
}
