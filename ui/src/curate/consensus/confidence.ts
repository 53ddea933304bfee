/** The slider moves in whole percents, and core takes a share. */
export const thresholdOf = (percent: number) => percent / 100;

/** The highest setting of the slider at which a vote still passes. */
export function percentOf(confidence: number): number {
  const nearest = Math.round(100 * confidence);
  return confidence >= thresholdOf(nearest) ? nearest : nearest - 1;
}

/** How many votes there are at each setting, from 0 to 100. */
export function histogram(confidences: readonly number[]): number[] {
  const counts = new Array<number>(101).fill(0);
  for (const percent of confidences.map(percentOf)) counts[percent] = (counts[percent] ?? 0) + 1;
  return counts;
}
