import { expect, test } from "vitest";
import type { Match } from "../../../../api";
import { figureOf, lossOf, worstMatches } from "./loss";

const match = (fields: Partial<Match>) =>
  ({ blocks: ["a"], pred: "x", edits: 0, length: 50, teds: null, cdm: null, ...fields }) as Match;

test("a loss is judged by the figure that counts towards Overall", () => {
  const matches = [{ edits: 40, cdm: 1 }, { edits: 1 }, { teds: 0.5 }, { edits: 50, pred: "" }];
  expect(matches.map(match).map(lossOf)).toEqual(["none", "slight", "heavy", "missed"]);
});

test("a region is marked by its worst row", () => {
  const rows = [match({ cdm: 1 }), match({ cdm: 0.25, blocks: ["a", "b"] }), match({ cdm: 0.9 })];
  expect([...worstMatches({ matches: rows }).values()].map(figureOf)).toEqual([
    "CDM ≈ 25.0",
    "CDM ≈ 25.0",
  ]);
});
