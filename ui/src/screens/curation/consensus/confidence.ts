// The slider counts in whole thousandths, so that no rounding moves a vote across it.

export const FULL = 1000;
const STEPS = 100;
const FLOORS = [900, 800, 500];

export const thresholdOf = (permille: number) => permille / FULL;
export const formatPermille = (permille: number) => `${permille / 10}%`;

/** The highest threshold at which a vote still passes. */
export function permilleOf(confidence: number): number {
  const nearest = Math.round(FULL * confidence);
  return confidence >= thresholdOf(nearest) ? nearest : nearest - 1;
}

/**
 * Counts the votes in each bin. The axis starts near the lowest confidence, since good runs put
 * most votes near the top.
 */
export function histogram(confidences: readonly number[]) {
  const votes = confidences.map(permilleOf);
  const floor = FLOORS.find((start) => votes.every((vote) => vote >= start)) ?? 0;
  const step = (FULL - floor) / STEPS;
  const counts = new Array<number>(STEPS + 1).fill(0);
  for (const vote of votes) {
    const at = Math.floor((vote - floor) / step);
    counts[at] = (counts[at] ?? 0) + 1;
  }
  return { floor, step, counts };
}
