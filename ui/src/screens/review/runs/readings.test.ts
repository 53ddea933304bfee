import { expect, test } from "vitest";
import { readAt, wordsAt } from "./readings";

const piece = (left: string, right = left) => ({ left, right, ignored: false });
const LABEL = "freed their salves and left";
const PIECES = [
  piece("freed their "),
  piece("salves", "slaves"),
  piece(" and"),
  piece(" left", ""),
];
const readAtCaret = (at: number) => readAt(PIECES, wordsAt(LABEL, { from: at, to: at }));

test("the caret's word is given as the run read it", () => {
  expect(readAtCaret(14)).toEqual([{ text: "slaves", differs: true }]);
  expect(readAtCaret(8)).toEqual([{ text: "their", differs: false }]);
  expect(readAtCaret(25)).toEqual([{ text: "", differs: true }]);
});

test("in text without spaces the caret stands for one character", () => {
  expect(wordsAt("字".repeat(60), { from: 30, to: 30 })).toEqual({ from: 30, to: 31 });
});
