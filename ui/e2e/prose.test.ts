// Review on scans of prose with no judge.

import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { bitmap, Sandbox, writeBenchmark, type FixtureSample } from "./harness";
import { EDITOR, openWorkspace, review } from "./reviewHelpers";

const box = (css: string) =>
  `return document.querySelector("${css}").getBoundingClientRect().toJSON()`;

function reviewScan(sample: FixtureSample, width: number, height: number) {
  const sandbox = new Sandbox();
  const workspace = sandbox.path("set.errata");
  const set = writeBenchmark(sandbox.path("set"), [sample]);
  writeFileSync(`${set}/images/${sample.id}.bmp`, bitmap(220, width, height));
  sandbox.run(["import", workspace, set]);
  return openWorkspace(sandbox, workspace);
}

test("a tall scan has nearly half of the window, and each run shows what it read at the caret", async () => {
  const label = "We should meet on Friday at the mill, if the river has fallen by then.";
  const runs = {
    one: { prediction: label.replace("should", "shall") },
    two: { prediction: label.replace("then", "thin") },
  };
  const { app } = await reviewScan({ id: "a", label, runs }, 1000, 1500);
  await app.resize(1280, 720);
  const { width, height } = await app.script<DOMRect>(box(".image-frame"));
  expect((width * height) / (1280 * 720)).toBeGreaterThanOrEqual(0.45);
  expect(await app.texts(".run-mark")).toEqual([]);

  await expect.poll(() => app.texts(".diff :is(del, ins)")).toEqual(["should", "shall"]);
  await expect.poll(() => app.texts("[data-run=one] .run-reading mark")).toEqual(["shall"]);
  await app.type("e");
  await app.chord("Ctrl+End");
  await expect.poll(() => app.texts(".run-reading mark")).toEqual(["thin"]);

  await app.chord("Escape");
  await app.click("[data-command=prose]");
  await expect.poll(async () => (await app.texts(".diff del")).join("")).not.toContain("should");
});

test("a line gets the full width, until the label is put beside it", async () => {
  const { app } = await reviewScan({ id: "a", label: "one line" }, 400, 32);
  await app.wait("[data-layout=wide]");
  expect(await app.texts(".runs-pane")).toEqual([]);
  expect((await app.script<DOMRect>(box(".image-frame img"))).width).toBeGreaterThan(800);
  await app.chord("Shift+v");
  await app.wait("[data-layout=beside]");
});

test("only the focused doubt has a card, and it is under its word in a wrapped paragraph", async () => {
  const filler = "and so the days went by ".repeat(12);
  const { app } = await review([
    { id: "a", label: `${filler}it isnâ€™t ${filler}nor cafÃ© ${filler}` },
  ]);
  const gap = async () => {
    const card = await app.script<DOMRect>(box(".doubt-card"));
    return Math.abs(card.top - (await app.script<DOMRect>(box(".note-current"))).bottom);
  };
  await expect.poll(() => app.texts(".note-mark")).toHaveLength(2);
  await expect.poll(gap).toBeLessThan(12);
  const first = await app.texts(".doubt-card");
  await app.type(".");
  await expect.poll(() => app.texts(".doubt-card")).not.toEqual(first);
  await expect.poll(gap).toBeLessThan(12);
  expect(await app.texts(".doubt-card")).toHaveLength(1);
});

test("a Persian line runs from the right with its joiners in place, and is edited in its own order", async () => {
  const persian = "می\u200cخواهم کتاب";
  const { app, storedLabel } = await review([{ id: "a", label: `${persian}\nplain\u200ctext` }]);
  expect(await app.texts(`${EDITOR} .cm-line[dir=rtl]`)).toEqual([persian]);
  expect(await app.texts(`${EDITOR} .cm-line [data-glyph=ZWNJ]`)).toHaveLength(1);
  await app.type("e");
  await app.chord("Ctrl+Home");
  await app.chord("ArrowLeft");
  await app.insert("ن");
  await storedLabel("a").toBe(`من${persian.slice(1)}\nplain\u200ctext`);
});

test("with many runs, their readings of the caret's word are counted", async () => {
  const runs = Object.fromEntries(
    Array.from({ length: 12 }, (_, n) => [
      `run${n}`,
      { prediction: n < 9 ? "harbour light" : "harbor light" },
    ]),
  );
  const { app } = await review([{ id: "a", label: "harbour light", runs }]);
  await expect.poll(() => app.texts(".common-readings button")).toEqual(["harbour9", "harbor3"]);
  await app.click({ css: ".common-readings button", text: "harbor3" });
  await app.wait({ css: ".run-card[aria-current] .diff ins", text: "harbor" });
});
