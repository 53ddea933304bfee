import { expect, test } from "vitest";
import { button, Sandbox, writeBenchmark } from "./harness";
import { EDITOR, openWorkspace } from "./reviewHelpers";

const table = (...rows: string[][]) =>
  `<table>${rows.map((row) => `<tr><td>${row.join("</td><td>")}</td></tr>`).join("")}</table>`;
const cell = (row: number, column: number) =>
  `[role=grid] td[data-row="${row}"][data-column="${column}"]`;

async function reviewOne(kind: "table" | "formula", label: string, prediction: string) {
  const sandbox = new Sandbox();
  const workspace = sandbox.path("set.errata");
  const set = writeBenchmark(sandbox.path("set"), [
    { id: "s", label, runs: { a: { prediction } } },
  ]);
  sandbox.run(["import", workspace, set, "--kind", kind, "--scheme", "document"]);
  const opened = await openWorkspace(sandbox, workspace);
  const { app } = opened;
  return {
    ...opened,
    cells: () => expect.poll(() => app.texts("[role=grid] td")),
    figure: (key: string) => expect.poll(() => app.texts(`[data-run=a] [data-column=${key}]`)),
  };
}

test("typing in the grid saves, undoes cell by cell, and moves the board", async () => {
  const right = table(["Item", "Qty"], ["Bolt", "12"], ["Nut", "7"]);
  const { app, cells, storedLabel, figure } = await reviewOne(
    "table",
    table(["Item", "Qty"], ["Bolt", "1"]),
    right,
  );
  await app.wait("[data-fault=content]");
  await app.wait("[data-side=pred] [data-fault=structure]");

  await app.click(cell(1, 1));
  await app.chord("Enter");
  await app.type("2");
  await app.chord("Escape");
  await app.chord("Home");
  await app.chord("Alt+ArrowDown");
  await app.type("Nut");
  await app.chord("Tab");
  await app.type("7");
  await storedLabel("s").toBe(right);

  await app.chord("Escape");
  await app.chord("Ctrl+z");
  await cells().toEqual(["Item", "Qty", "Bolt", "12", "Nut", ""]);
  await app.chord("Ctrl+Shift+z");
  await storedLabel("s").toBe(right);
  await app.go("leaderboard");
  await figure("table_teds").toEqual(["100.00"]);
  await figure("change").toEqual([expect.stringMatching(/^\+/)]);
});

test("cells merge and split, in step with either source", async () => {
  const label = table(["a", ""], ["c", "d"]);
  const { app, cells, storedLabel } = await reviewOne("table", label, label);
  await app.click(cell(0, 0));
  await app.chord("Shift+ArrowRight");
  await app.click("[data-tool=merge]");
  await storedLabel("s").toContain('<td colspan="2">a</td>');
  await app.click(button("OTSL"));
  await storedLabel("s").toMatch(/^<fcel>a<lcel><nl>\s*<fcel>c<fcel>d<nl>/);
  await app.chord("Ctrl+Shift+j");
  await cells().toEqual(["a", "", "c", "d"]);

  await app.click(".grid-tools > :last-child");
  await app.fill(EDITOR, '<table><tr><td colspan="1000000">x</td></tr></table>');
  await app.wait(".content-editor .markup-problem");
  await app.chord("Ctrl+a");
  await app.insert(table(["x", "y"]));
  await cells().toEqual(["x", "y"]);
  await app.click(cell(0, 0));
  await app.click("[data-tool=removeColumns]");
  await storedLabel("s").toBe(table(["y"]));
});

test("a range from a spreadsheet is pasted as one step, and the table grows to hold it", async () => {
  const label = table(["a", "b"], ["c", "d"]);
  const { app, cells, storedLabel } = await reviewOne("table", label, label);
  await app.click(cell(1, 1));
  await app.script(
    `const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", arguments[0]);
    document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));`,
    "1\t<2>\r\n3\t4\r\n",
  );
  await cells().toEqual(["a", "b", "", "c", "1", "<2>", "", "3", "4"]);
  await storedLabel("s").toContain("<td>&lt;2&gt;</td>");
  await app.chord("Ctrl+z");
  await storedLabel("s").toBe(label);
});

test("a formula is drawn as it is typed, and mending it moves the board", async () => {
  const { app, storedLabel, figure } = await reviewOne("formula", "a+b", "a+b=\\frac{1}{2}");
  await app.wait("[data-side=pred] .unmatched");
  await app.wait({ css: ".match-legend", text: "approximate" });
  await app.until("return [...document.fonts].some((font) => font.status === 'loaded')");

  await app.click(EDITOR);
  await app.chord("End");
  await app.insert("=\\frac{1}{");
  await app.wait({ css: ".formula-preview", text: "cannot be drawn" });
  await app.insert("2}");
  await app.wait(".formula-preview .mfrac");
  await storedLabel("s").toBe("a+b=\\frac{1}{2}");
  await app.waitUntilGone("[data-side] .unmatched");
  await app.go("leaderboard");
  await figure("formula_cdm").toEqual(["100.00"]);
});
