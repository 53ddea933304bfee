import { expect, test } from "vitest";
import type { ListedDoubt, SheetRow } from "../../../api";
import { idOf, withRanking } from "./rows";

const doubt = (key: string, text_hash = "first") =>
  ({ sample: "s", region: "", key, text_hash, from: 0 }) as ListedDoubt;
const ranking = (keys: string, hash?: string): SheetRow[] =>
  [...keys].map((key) => ({ doubts: [doubt(key, hash)], group_id: null, size: 1 }));
const keysOf = (rows: SheetRow[]) => rows.map(({ doubts }) => doubts[0]?.key).join("");

test("rows that were seen stay where they are, and the others follow the new ranking", () => {
  const rows = withRanking([], 0, new Map(), ranking("abcde"));
  const states = new Map([[idOf(doubt("a")), "corrected" as const]]);
  const later = withRanking(rows, 3, states, ranking("fecb", "second"));
  expect(keysOf(later)).toBe("abcfe");
  expect(later.slice(0, 3).map(({ key }) => key)).toEqual(rows.slice(0, 3).map(({ key }) => key));
  expect(later.map(({ doubts }) => doubts[0]?.text_hash).join()).toBe(
    "first,second,second,second,second",
  );
});
