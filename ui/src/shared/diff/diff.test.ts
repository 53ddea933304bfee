import { describe, expect, it } from "vitest";
import { hunksOf, leftOf, splice, wholeRight } from "./hunks";
import { blocksOf, rowsOf } from "./rows";

const pieces = (...parts: (string | [string, string, "ignored"?])[]) =>
  parts.map((part) => {
    const [left, right, ignored] = typeof part === "string" ? [part, part] : part;
    return { left, right, ignored: ignored !== undefined };
  });

describe("hunks", () => {
  it("changes only the hunk that is taken", () => {
    const diff = pieces("😀\tse", ["1", "l"], "f\r\n", ["", "x"], "y");
    const taken = hunksOf(diff).map(({ from, to, right }) => splice(leftOf(diff), from, to, right));
    expect(taken).toEqual(["😀\tself\r\ny", "😀\tse1f\r\nxy"]);
  });

  it("passes over CRLF against LF, but not a lone CR", () => {
    const diff = pieces("a", ["\r", ""], "\nb", ["\n", "\r\n"], "c", ["\r", ""], "d");
    expect(hunksOf(diff).map((hunk) => hunk.piece)).toEqual([5]);
  });

  it("passes over CRLF against LF right before a hunk", () => {
    const diff = pieces("a", ["\r\n", "\n"], ["", "new\n"], "b", ["\r\n", "\n"], ["x", "y"]);
    expect(hunksOf(diff).map((hunk) => hunk.piece)).toEqual([2, 5]);
  });

  it("passes over what the comparison rules let pass, and keeps its place after it", () => {
    const diff = pieces(["[note] A", "a", "ignored"], "b\n", ["1", "l"]);
    expect(hunksOf(diff)).toMatchObject([{ piece: 2, from: 10, to: 11 }]);
    expect(rowsOf(diff).map((row) => row.changed)).toEqual([false, true]);
  });

  it.each([
    ["a\r\nb", 3, "x\ny\n", "a\r\nx\r\ny\r\nb"],
    ["a\nb", 3, "\r\nx", "a\nb\nx"],
    ["a\nb\r\nc", 2, "x\n", "a\nx\r\nb\r\nc"],
    ["a", 1, "\r\nx", "a\r\nx"],
  ])("gives text put into %j the label's line ends", (label, at, text, after) => {
    expect(splice(label, at, at, text)).toBe(after);
  });

  it("takes a whole prediction and leaves each line end as it was", () => {
    const diff = pieces(["A", "a", "ignored"], "\n", ["", "new\n"], "b", ["\r\n", "\n"], "c");
    expect(wholeRight(diff)).toBe("a\nnew\r\nb\r\nc");
  });
});

describe("rows", () => {
  it("gives an added line a row of its own and keeps the rest level", () => {
    const rows = rowsOf(pieces("a\n", ["", "new\n"], "b", ["\n", " "], "c\nd"));
    const sides = rows.map(({ line, segments }) => [
      line,
      segments.map((it) => it.left).join(""),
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
