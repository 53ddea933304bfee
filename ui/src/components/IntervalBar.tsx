import type { Estimate } from "../api/bindings";

interface IntervalBarProps {
  interval: Estimate | null;
  /** A value to compare it with, drawn as a tick. */
  reference?: number;
  /** The values that the axis must cover. Bars that are given the same values line up. */
  scale: number[];
}

/**
 * An estimate drawn as a dot within its interval. Screen readers skip it, because the numbers are
 * beside it.
 */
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
