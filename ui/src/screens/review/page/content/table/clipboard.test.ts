import { expect, test } from "vitest";
import { formatRange, parseRange } from "./clipboard";

test("a spreadsheet's range is read with its quotes and its last line end", () => {
  expect(parseRange('a\t"two\r\nlines"\r\n\t5" disk\r\n')).toEqual([
    ["a", "two\nlines"],
    ["", '5" disk'],
  ]);
  expect(parseRange("one cell\r\n")).toBeNull();
});

test("a copied range is read back as it was", () => {
  const texts = ['"quoted"', "two\nlines"];
  const cell = (text: string, column: number) => ({
    row: 0,
    column,
    rows: 1,
    columns: 1,
    text,
    content: text,
    origin: null,
  });
  const grid = { rows: 1, columns: 2, cells: texts.map(cell) };
  expect(parseRange(formatRange(grid, { anchor: [0, 0], head: [0, 1] }))).toEqual([texts]);
});
