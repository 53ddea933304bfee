import type { RunResult, SampleView } from "../../../api";

export type NamedResult = RunResult & { run: string };

/** Runs that gave the very same prediction, and so share one diff. */
export type Group = [NamedResult, ...NamedResult[]];

/** Groups the sample's runs by identical prediction, in the order of `runs`. */
export function groupsOf(sample: SampleView, runs: readonly string[]): Group[] {
  const groups: Group[] = [];
  for (const run of runs) {
    const result = sample.runs[run];
    if (!result) continue;
    const same = groups.find(
      ([{ prediction }]) => prediction !== null && prediction === result.prediction,
    );
    if (same) same.push({ ...result, run });
    else groups.push([{ ...result, run }]);
  }
  return groups;
}

export const isOverridden = ({ override }: RunResult) =>
  override.error_tags !== null || Object.keys(override.dimension_scores).length > 0;

/** Whether a judge or a person has given it a mark. */
export const isMarked = ({ verdict, override }: RunResult) =>
  verdict !== null || Object.keys(override.dimension_scores).length > 0;
