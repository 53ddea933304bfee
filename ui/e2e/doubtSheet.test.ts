// The sheet of doubts and the sheet of samples, from the keyboard alone.

import { expect, test } from "vitest";
import type { ListedDoubt } from "../src/api/bindings";
import type { FixtureSample } from "./harness";
import { EDITOR, review } from "./reviewHelpers";

const ENTER = "\uE007";
const WORDS = `harbour lantern meadow compass thimble orchard granite willow saddle copper
  blanket furnace pigeon timber walnut kettle ribbon anchor barley cellar falcon marble`.split(
  /\s+/,
);

const truth = (word: string) => `Bring the ${word} home before dark`;
const misspelt = (word: string) => word.slice(0, 2) + word.slice(3) + word.slice(0, 1);

function readBy(runs: string[], id: string, label: string, prediction: string): FixtureSample {
  return { id, label, runs: Object.fromEntries(runs.map((run) => [run, { prediction }])) };
}

/**
 * Each word has a label with a slip of its own, which three runs read rightly. Five labels share one
 * broken sign, and the right ones show that the runs can be trusted.
 */
const SAMPLES = [
  ...WORDS.map((word) => readBy(["a", "b", "c"], word, truth(misspelt(word)), truth(word))),
  ...[1, 2, 3, 4, 5].map((n) => ({ id: `sign${n}`, label: `Page ${n} isnâ€™t here` })),
  ...Array.from({ length: 60 }, (_, n) => truth(`${n * 37} sheep`)).map((label, n) =>
    readBy(["a", "b", "c"], `right${n}`, label, label),
  ),
];

async function openSheet() {
  const opened = await review(SAMPLES);
  const { app } = opened;
  await app.type(";");
  await app.wait(".doubt-row[data-group]");
  const rows = () =>
    app.script<string[]>(
      "return [...document.querySelectorAll('.doubt-row')].map((row) => row.dataset.sample)",
    );
  const currentRow = () =>
    expect.poll(() =>
      app.script("return document.querySelector('[aria-current] > .doubt-row')?.dataset.sample"),
    );
  const listed = () => opened.sandbox.json<ListedDoubt[]>("doubts", opened.workspace);
  return { ...opened, rows, currentRow, listed };
}

test("a group and twenty doubts are decided without a pause, and no row moves", async () => {
  const { app, stored, rows, listed } = await openSheet();
  const before = await rows();
  expect(before.length).toBeGreaterThanOrEqual(10);

  // The group leads. Its second doubt is left out of accepting, and then dismissed.
  await app.type(`lxykw${"yyyw".repeat(5)}`);
  await app.wait({ css: ".sheet-figures", text: "25 decided" });
  const signs = [1, 2, 3, 4, 5].map((n) => stored(`sign${n}`).label?.includes("’"));
  expect(signs).toEqual([true, false, true, true, true]);
  const accepted = WORDS.filter((word) => stored(word).label === truth(word));
  expect(accepted).toHaveLength(15);
  expect(listed().filter(({ sample }) => before.includes(sample))).toEqual([]);
  before.slice(1).forEach((word, index) => expect(accepted.includes(word)).toBe(index % 4 !== 3));

  await app.chord("Home");
  await expect.poll(async () => (await rows()).slice(0, 10)).toEqual(before.slice(0, 10));
});

test("undo brings a row back under the cursor, and the next key answers it", async () => {
  const { app, storedLabel, rows, currentRow, listed } = await openSheet();
  const [, first = "", second = ""] = await rows();
  await app.type("jy");
  await app.chord("Ctrl+z");
  await app.type("w");
  await app.wait({ css: `.doubt-row[data-sample=${first}]`, text: "dismissed" });
  await currentRow().toBe(second);
  await storedLabel(first).toBe(truth(misspelt(first)));
  await expect.poll(() => listed().some(({ sample }) => sample === first)).toBe(false);
});

test("a doubt is edited in place, and another is opened in its sample and returned from", async () => {
  const { app, storedLabel, shownSample, rows, currentRow } = await openSheet();
  const [, first = "", second = ""] = await rows();
  await app.type(`jes${ENTER}${ENTER}`);
  await storedLabel(first).toBe(truth(`${first}s`));
  await shownSample().toBe(second);
  await app.wait({ css: ".doubt-note[aria-current]", text: second });
  await app.type("y");
  await storedLabel(second).toBe(truth(second));
  await app.type(";");
  await app.wait({ css: `.doubt-row[data-sample=${second}]`, text: "edited" });
  await currentRow().toBe(second);
});

test("a rare character opens its samples", async () => {
  const { app, shownSample } = await openSheet();
  await app.type("c");
  await app.click({ css: ".character", text: "U+00E2" });
  await app.wait(EDITOR);
  await shownSample().toBe("sign1");
});

test("a screen of samples is corrected and approved, but for those that were not all in view", async () => {
  const samples = SAMPLES.slice(0, 12)
    .map((sample) => ({ ...sample, label: `${sample.label}\r\n` }))
    .with(3, { id: "long", label: "first line\nsecond line" });
  const { app, stored, storedLabel } = await review(samples);
  await app.chord("Shift+g");
  await app.wait(".sample-line[data-sample=long]");
  const shown = (await app.texts(".sample-line")).length;
  await app.type(`1je!${ENTER}r`);
  await app.chord("Ctrl+Enter");
  await app.wait(`.sample-line[aria-current][data-sample=${samples[shown]?.id}]`);
  await storedLabel("harbour").toBe(`${truth("harbour")}\r\n`);
  await storedLabel("lantern").toBe(`${truth(misspelt("lantern"))}!\r\n`);
  const expected = samples.map((_, index) => (index < shown ? "approved" : "unreviewed"));
  await expect
    .poll(() => samples.map(({ id }) => stored(id).status))
    .toEqual(expected.map((status, index) => ({ 2: "rework", 3: "unreviewed" })[index] ?? status));

  await app.chord("Ctrl+z");
  await app.wait(".sample-line[aria-current][data-sample=harbour]");
  expect(stored("harbour").status).toBe("unreviewed");
});
