import { expect, test } from "vitest";
import { blocksOf } from "./blocks";

test("headings, tables and code are told from text, also inside a fence", () => {
  const page =
    "# Title\nFirst $x$.\n\n<table><tr><td>1</td></tr></table>\n| a | <b |\n|---|---|\n| 1 | 2 |";
  const blocks = [
    { kind: "heading", content: "Title" },
    { kind: "text", content: "First $x$." },
    { kind: "table", content: "<table><tr><td>1</td></tr></table>" },
    {
      kind: "table",
      content: "<table><tr><td>a</td><td>&lt;b</td></tr><tr><td>1</td><td>2</td></tr></table>",
    },
  ];
  expect(blocksOf(page)).toEqual(blocks);
  expect(blocksOf("```markdown\n" + page + "\n```")).toEqual(blocks);
  expect(blocksOf("```py\na\n\n  b\n```")).toEqual([{ kind: "code", content: "a\n\n  b" }]);
});
