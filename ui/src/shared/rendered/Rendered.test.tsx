import { cleanup, render } from "@testing-library/react";
import { afterEach, describe, expect, it } from "vitest";
import { Formula } from "./Formula";
import { isTooCostly, splitFormulas, stripDelimiters } from "./latex";
import { Rendered } from "./Rendered";
import { CellMarkup, isCheapToTypeset } from "./RichText";
import { GridTable } from "./GridTable";

afterEach(cleanup);

const cell = (html: string) => render(<CellMarkup html={html} text="plain" />).container;
const formula = (latex: string, marked = false) =>
  render(<Formula latex={latex} marked={marked} />).container;

describe("a cell's HTML", () => {
  it.each([
    ["a<script>alert(1)</script>", "a"],
    ["<style>*{display:none}</style>a", "a"],
    ['<a href="javascript:alert(1)">a</a>', "a"],
    ['<img src="x" onerror="alert(1)">a', "a"],
    ['<link rel="stylesheet" href="x"><iframe src="x"></iframe>a', "a"],
    ['<svg onload="alert(1)"><image href="x"/></svg>a', "a"],
    ['<b onclick="alert(1)" style="position:fixed" class="x" data-x id="y">a</b>', "<b>a</b>"],
    ['<table><tr><td colspan="1000000">a</td></tr></table>', "a"],
    ["m<sup>2</sup><br>&lt;5", "m<sup>2</sup><br>&lt;5"],
  ])("%s keeps only emphasis", (html, drawn) => {
    expect(cell(html).innerHTML).toBe(drawn);
  });

  it("is shown as plain text when it nests very deep", () => {
    expect(cell("<b>".repeat(10_000)).innerHTML).toBe("plain");
  });

  it("has its formulas typeset", () => {
    expect(cell("<i>$a &lt; b$</i>").querySelector("i .katex")?.textContent).toBe("a<b");
  });
});

it("does not draw a grid with a huge span", () => {
  const grid = { rows: 1, columns: 1_000_000, cells: [] };
  const { container } = render(<GridTable grid={grid}>{() => null}</GridTable>);
  expect(container.textContent).toContain("too large");
});

describe("text", () => {
  it("shows tags as they are written", () => {
    const markup = "#include <stdio.h> <img src=x>";
    expect(render(<Rendered kind="text" markup={markup} />).container.textContent).toBe(markup);
  });

  it("is cut at its formulas, but not at an escaped dollar", () => {
    const found = splitFormulas("\\$5 for $x$, \\(y\\) or $$z$$");
    expect(found.flatMap(({ latex }) => latex ?? [])).toEqual(["x", "y", "z"]);
  });

  it("is not typeset when it loops", () => {
    expect(isCheapToTypeset("$x$ ".repeat(5000))).toBe(false);
  });
});

describe("a formula", () => {
  it.each(["$$x$$", " \\[x\\]\n", "$x$", "\\(x\\)", "x"])("%j loses its delimiters", (latex) => {
    expect(stripDelimiters(latex)).toBe("x");
  });

  it("says what is wrong with it", () => {
    expect(formula("\\frac{1}{").textContent).toContain("cannot be drawn");
  });

  it("makes no link, image, style or class of its own", () => {
    const latex = String.raw`\href{javascript:alert(1)}{a}\includegraphics{x}
      \htmlStyle{position:fixed}{b}\htmlClass{page}{c}\htmlClass{unmatched}{d}`;
    const forbidden = "a, img, .page, [style*=fixed]";
    expect(formula(latex).querySelector(`${forbidden}, .unmatched`)).toBeNull();
    expect(formula(latex, true).querySelector(forbidden)).toBeNull();
    expect(formula(latex, true).querySelector(".unmatched")?.textContent).toBe("d");
  });

  it.each([
    ["long", "x+".repeat(10_000)],
    ["deep", `${"{".repeat(1000)}x${"}".repeat(1000)}`],
    ["deep in delimiters", `${"\\left(".repeat(500)}x${"\\right)".repeat(500)}`],
    ["deep in accents", `${"\\hat{".repeat(30)}x${"}^2".repeat(30)}`],
    ["a macro", "\\def\\a{xx}\\a"],
    ["endlessly aligned", "\\begin{alignedat}{999999999}x\\end{alignedat}"],
  ])("is refused when it is %s", (_, latex) => {
    expect(formula(latex).textContent).toContain("is not drawn");
  });

  it("may have many groups in a row", () => {
    expect(isTooCostly("\\left\\{\\hat{x}_{\\{1\\}}\\right\\}".repeat(200))).toBe(false);
  });
});
