import { expect, test } from "vitest";
import { ticksCovering, usualRange } from "./axis";

test("one outlier is left out of the range, and an even spread is kept whole", () => {
  expect(usualRange([0.02, 0.03, 0.05, 0.06, 12], 4)).toEqual([0.02, 0.06]);
  expect(usualRange([10, 20, 30, 40], 4)).toEqual([10, 40]);
  expect(usualRange([1, 1, 1, 5], 4)).toEqual([1, 5]);
});

test("ticks are round, and cover the range", () => {
  expect(ticksCovering(38.2, 72.9)).toEqual([30, 40, 50, 60, 70, 80]);
  expect(ticksCovering(0.021, 0.058)).toEqual([0.02, 0.03, 0.04, 0.05, 0.06]);
  expect(ticksCovering(0, 0)).toEqual([0, 0.2]);
});
