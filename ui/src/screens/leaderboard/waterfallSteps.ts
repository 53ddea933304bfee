import type { JudgedScore, Penalty } from "../../api";

export type Step = { from: number; to: number } & (
  { kind: "weighted" | "raw" | "cap" | "final" } | { kind: "penalty"; penalty: Penalty }
);

/** Smaller than anything shown, and larger than the rounding of the reported figures. */
const NEGLIGIBLE = 0.005;

/** Lays core's figures end to end, from the weighted score down to the final one. */
export function waterfallSteps(score: JudgedScore): Step[] {
  const steps: Step[] = [];
  let level = 0;
  const total = (kind: "weighted" | "raw" | "final", to: number) => {
    steps.push({ kind, from: 0, to });
    level = to;
  };
  const deduct = (penalty: Penalty) => {
    steps.push({ kind: "penalty", penalty, from: level, to: level - penalty.points });
    level -= penalty.points;
  };

  total("weighted", score.category_weighted_score_v5);
  score.slice_penalties.forEach(deduct);
  if (score.slice_penalties.length > 0) total("raw", score.raw_score_v5);
  score.reliability_terms.forEach(deduct);
  const capped = score.raw_score_v5 - score.reliability_penalty_v5;
  if (capped - level > NEGLIGIBLE) steps.push({ kind: "cap", from: level, to: capped });
  total("final", score.final_score_v5);
  return steps;
}
