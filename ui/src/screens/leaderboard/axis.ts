// The ranges that the chart's axis and the heat map's shades cover.

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

/**
 * The least and the greatest value, leaving out those further from the median than `spreads` times
 * the median distance from it. One failed run would otherwise squeeze all the others together.
 * With no `spreads`, nothing is left out.
 */
export function usualRange(values: number[], spreads: number): [number, number] {
  const middle = median(values);
  const reach = spreads * median(values.map((value) => Math.abs(value - middle)));
  const usual = reach > 0 ? values.filter((value) => Math.abs(value - middle) <= reach) : values;
  return [Math.min(...usual), Math.max(...usual)];
}

/** Round values at even steps, from at or below `low` to at or above `high`. */
export function ticksCovering(low: number, high: number): number[] {
  const rough = (high - low || Math.abs(high) || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((times) => times * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  const count = Math.max(2, Math.ceil(high / step) - first + 1);
  return Array.from({ length: count }, (_, index) =>
    Number(((first + index) * step).toPrecision(10)),
  );
}
