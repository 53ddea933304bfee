import { expect, test } from "vitest";
import { extend, NOTHING, toggle } from "./selection";
import type { Selection } from "./selection";

const IDS = ["a", "b", "c", "d", "e"];
const chosen = ({ selected }: Selection) => [...selected].sort().join("");

test("toggling twice selects nothing", () => {
  expect(chosen(toggle(NOTHING, "b"))).toBe("b");
  expect(chosen(toggle(toggle(NOTHING, "b"), "b"))).toBe("");
});

test("a range can shrink and turn round its anchor, keeping what was selected before", () => {
  const grown = extend(toggle(toggle(NOTHING, "a"), "c"), IDS, "c", "e");
  expect(chosen(grown)).toBe("acde");
  expect(chosen(extend(grown, IDS, "e", "b"))).toBe("abc");
});

test("a range starts at the cursor once its anchor has left the list", () => {
  const selection = extend(toggle(NOTHING, "a"), ["b", "c", "d"], "c", "d");
  expect(chosen(selection)).toBe("acd");
});
