import { mkdirSync, writeFileSync } from "node:fs";
import { bitmap } from "./fixture";
import type { Sandbox } from "./sandbox";

export const RATED_SAMPLES = 40;

/** People's mark for a sample. */
export const truth = (number: number) => (number * 7) % 11;

/**
 * A workspace with one run, and a table of ratings that it does not have yet. Two people have rated
 * the first 30 samples, and the judge is wrong on every third.
 */
export function ratedWorkspace(
  sandbox: Sandbox,
  ...flags: string[]
): { workspace: string; table: string } {
  const numbers = [...Array(RATED_SAMPLES).keys()];
  const write = (name: string, header: string, row: (number: number) => unknown[]) =>
    writeFileSync(sandbox.path(name), [header, ...numbers.map((n) => row(n).join())].join("\n"));
  mkdirSync(sandbox.path("rated"));
  for (const n of numbers) writeFileSync(sandbox.path(`rated/s${n}.bmp`), bitmap(n));
  write("rated/labels.csv", "image,label,prediction", (n) => [
    `s${n}.bmp`,
    `line ${n}`,
    `line ${n}?`,
  ]);
  write("ratings.csv", "id,judge_score,human_1,human_2", (n) => {
    const person = n < 30 ? truth(n) : "";
    return [`s${n}`, n % 3 ? truth(n) : (truth(n) + 5) % 11, person, person];
  });
  const workspace = sandbox.path("rated.errata");
  sandbox.run(["import", workspace, sandbox.path("rated/labels.csv"), ...flags]);
  return { workspace, table: sandbox.path("ratings.csv") };
}
