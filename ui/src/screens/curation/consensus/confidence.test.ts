import { expect, test } from "vitest";
import { FULL, histogram, permilleOf, thresholdOf } from "./confidence";

test("a vote exactly at a threshold is drawn on the side that passes", () => {
  for (let permille = 0; permille <= FULL; permille += 1)
    expect(permilleOf(thresholdOf(permille))).toBe(permille);
});

test("a vote just short of a threshold is not rounded up to it", () => {
  expect(histogram([1, 0.9999, 0.99, 0.9899, 0]).counts.slice(98)).toEqual([1, 2, 1]);
});

test("the axis narrows to the votes, and leaves none out", () => {
  expect(histogram([0.999, 0.94])).toMatchObject({ floor: 900, step: 1 });
  expect(histogram([0.999, 0.7999])).toMatchObject({ floor: 500, step: 5 });
});
