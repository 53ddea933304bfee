import { expect, test } from "vitest";
import type { FieldChange } from "../../api";
import { entriesOf, NO_FILTER, linesOf, filterEntries } from "./entries";

function change(field: string, rest: Partial<FieldChange> = {}): FieldChange {
  const title = { en: field, zh: field };
  const base = { edit: "1:0", time: "", authors: ["mei"], why: [], in_words: [], revertible: true };
  return { ...base, run: null, region: null, field, title, before: null, after: null, ...rest };
}

const why = ["Looked again"];
const ENTRIES = entriesOf({
  runs: [],
  settings: [change("hidden", { run: "alpha" })],
  samples: [
    {
      sample: "s1",
      presence: "kept",
      effects: [],
      changes: [
        change("note", { run: "alpha", after: "Looked again", authors: ["tom"] }),
        change("tags", { run: "alpha", why, authors: ["tom"] }),
        change("label", { before: "se1f", after: "self" }),
      ],
    },
    { sample: "s2", presence: "kept", effects: [], changes: [change("status", { why })] },
    { sample: "s3", presence: "added", effects: [], changes: [] },
  ],
});

test("a sample's label leads it, and a reason is not repeated within it", () => {
  expect(linesOf(ENTRIES).map((line) => [line.kind, line.isFirstOfSample, line.why])).toEqual([
    ["settings", true, []],
    ["label", true, []],
    ["override", false, []],
    ["override", false, []],
    ["status", true, why],
    ["presence", true, []],
  ]);
});

test.each([
  [{ text: " SE1F" }, ["label"]],
  [{ text: "s3" }, ["presence"]],
  [{ text: "looked", author: "mei" }, ["status"]],
  [{ kind: "override" as const, author: "mei" }, []],
])("narrowing by %o", (changeFilter, kinds) => {
  expect(filterEntries(ENTRIES, { ...NO_FILTER, ...changeFilter }).map(({ kind }) => kind)).toEqual(
    kinds,
  );
});
