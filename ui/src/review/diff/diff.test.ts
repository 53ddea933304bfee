import { describe, expect, it } from "vitest";
import { applyHunk, hunksOf, leftOf } from "./hunks";
import { blocksOf, rowsOf } from "./rows";

const pieces = (...parts: (string | [string, string])[]) =>
  parts.map((part) =>
    typeof part === "string" ? { left: part, right: part } : { left: part[0], right: part[1] },
  );

describe("hunks", () => {
  it("changes only the hunk that is taken", () => {
    const diff = pieces("😀\tse", ["1", "l"], "f\r\n", ["", "x"], "y");
    const taken = hunksOf(diff).map((hunk) => applyHunk(leftOf(diff), hunk));
    expect(taken).toEqual(["😀\tself\r\ny", "😀\tse1f\r\nxy"]);
  });

  it("passes over CRLF against LF, but not a lone CR", () => {
    const diff = pieces("a", ["\r", ""], "\nb", ["\n", "\r\n"], "c", ["\r", ""], "d");
    expect(hunksOf(diff).map((hunk) => hunk.piece)).toEqual([5]);
  });
});

describe("rows", () => {
  it("gives an added line a row of its own and keeps the rest level", () => {
    const rows = rowsOf(pieces("a\n", ["", "new\n"], "b", ["\n", " "], "c\nd"));
    const sides = rows.map(({ line, segments }) => [
      line,
      leftOf(segments),
      segments.map((it) => it.right).join(""),
    ]);
    expect(sides).toEqual([
      [1, "a\n", "a\n"],
      [2, "", "new\n"],
      [2, "b\nc\n", "b c\n"],
      [4, "d", "d"],
    ]);
  });

  it("folds only long stretches away from a change", () => {
    const blocks = blocksOf(rowsOf(pieces("1\n2\n3\n4\n5\n", ["a", "b"], "\n7\n8\n")));
    expect(blocks.map(({ rows, foldable }) => [rows.length, foldable])).toEqual([
      [4, true],
      [3, false],
      [1, false],
    ]);
  });
});
