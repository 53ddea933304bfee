import { expect, test } from "vitest";
import type { JudgedScore, Penalty } from "../../api";
import { waterfallSteps } from "./waterfallSteps";

function stepsOf(score: Partial<JudgedScore>) {
  return waterfallSteps(score as JudgedScore).map(({ kind, from, to }) => [kind, from, to]);
}

const costing = (...points: number[]) => points.map((each) => ({ points: each }) as Penalty);

test("penalties follow on from each other, and the cap gives back what exceeds it", () => {
  expect(
    stepsOf({
      category_weighted_score_v5: 80,
      slice_penalties: costing(8, 2),
      raw_score_v5: 70,
      reliability_terms: costing(12, 6),
      reliability_penalty_v5: 15,
      final_score_v5: 55,
    }),
  ).toEqual([
    ["weighted", 0, 80],
    ["penalty", 80, 72],
    ["penalty", 72, 70],
    ["raw", 0, 70],
    ["penalty", 70, 58],
    ["penalty", 58, 52],
    ["cap", 52, 55],
    ["final", 0, 55],
  ]);
});

test("a scheme without slice penalties has no raw step, and rounding is no cap", () => {
  expect(
    stepsOf({
      category_weighted_score_v5: 80,
      slice_penalties: [],
      raw_score_v5: 80,
      reliability_terms: costing(2),
      reliability_penalty_v5: 1.9999,
      final_score_v5: 78.0001,
    }),
  ).toEqual([
    ["weighted", 0, 80],
    ["penalty", 80, 78],
    ["final", 0, 78.0001],
  ]);
});
