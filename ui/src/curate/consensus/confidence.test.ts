import { expect, test } from "vitest";
import { histogram, percentOf, thresholdOf } from "./confidence";

test("a vote exactly at a threshold is drawn on the side that passes", () => {
  for (let percent = 0; percent <= 100; percent += 1)
    expect(percentOf(thresholdOf(percent))).toBe(percent);
});

test("a vote just short of a threshold is not rounded up to it", () => {
  expect(histogram([1, 0.9999, 0.99, 0.9899]).slice(98)).toEqual([1, 2, 1]);
});
