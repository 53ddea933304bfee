// The next sample's image, label and runs are laid out behind the current one's, and a move swaps them.

import { expect, test } from "vitest";
import type { AppWindow } from "./harness";
import { EDITOR, review } from "./reviewHelpers";

const MARKS = [9, 9, 9, 9, 9, 9];

function samples(ids: string[], runCount = 1) {
  const runs = (id: string) =>
    Array.from(
      { length: runCount },
      (_, at) => [`run ${10 + at}`, { prediction: `label ${id} by ${at}`, marks: MARKS }] as const,
    );
  return ids.map((id) => ({ id, label: `label ${id}`, runs: Object.fromEntries(runs(id)) }));
}

const laidOut = (app: AppWindow, label: string) =>
  app.until(
    `const behind = (css) => document.querySelector(".pane-buffer-back[inert] " + css);
    return behind(".cm-line")?.textContent === arguments[0] && behind(".diff-hunk") !== null`,
    label,
  );

test("a move shows the panes that were waiting, with whatever has changed meanwhile", async () => {
  const { app, editAs, editorLines } = await review(samples(["a", "b", "c"], 2));
  await laidOut(app, "label b");
  await app.script(`for (const pane of document.querySelectorAll(".pane-buffer-back > *"))
    pane.dataset.waited = ""`);
  editAs("other", { sample: "b", label: "changed b" });
  await laidOut(app, "changed b");
  await editorLines().toEqual(["label a"]);

  await app.chord("ArrowDown");
  await app.type("j");

  await editorLines().toEqual(["changed b"]);
  expect(await app.texts("[data-waited]")).toHaveLength(3);
  expect(await app.texts(".run-card h3")).toEqual(["run 11"]);
  await laidOut(app, "label c");
  await app.type("k");
  await editorLines().toEqual(["label a"]);
});

test("typing that follows a move at once reaches the new label, and none stays in the old", async () => {
  const { app, stored, storedLabel } = await review(samples(["a", "b", "c"]));
  await laidOut(app, "label b");
  // Within one task, so that the swap has had no time to finish.
  await app.script(`return (async () => {
    for (const key of "je") {
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      await null;
    }
    document.execCommand("insertText", false, "1");
  })()`);
  await storedLabel("b").toBe("1label b");

  await laidOut(app, "label c");
  await app.script(`return (async () => {
    document.execCommand("insertText", false, "2");
    document.querySelector('.queue-entry[data-sample="c"]').click();
    await null;
    document.execCommand("insertText", false, "lost");
  })()`);
  await app.type("e3");
  await app.chord("Escape");

  await storedLabel("c").toBe("3label c");
  expect([stored("a").label, stored("b").label]).toEqual(["label a", "12label b"]);
});

test("neither the focus nor the list of shortcuts meets the sample that waits", async () => {
  const { app } = await review(samples(["a", "b", "c"]));
  await laidOut(app, "label b");
  await app.type("j");
  await laidOut(app, "label c");

  const reached = await app.script(
    `return [...document.querySelectorAll(arguments[0])].map((editor) => {
      editor.focus();
      return [editor.textContent, document.activeElement === editor];
    })`,
    EDITOR,
  );
  expect(reached).toEqual([
    ["label b", true],
    ["label c", false],
  ]);
  await app.chord("Escape");
  await app.type("?");
  await expect
    .poll(() => app.texts({ css: ".shortcuts .row", text: "Next doubt" }))
    .toHaveLength(1);
});

test("the runs stay scrolled from sample to sample, and the queue keeps its place in view", async () => {
  const ids = Array.from({ length: 70 }, (_, at) => `s${100 + at}`);
  const { app, shownSample } = await review(samples(ids, 20));
  const scrolled = () =>
    app.script<number>("return document.querySelector('.run-scores').scrollTop");
  for (let run = 0; run < 15; run++) await app.chord("ArrowDown");
  for (let run = 0; run < 2; run++) await app.chord("ArrowUp");
  const before = await scrolled();
  expect(before).toBeGreaterThan(0);
  await laidOut(app, "label s101");

  await app.type("j");
  await laidOut(app, "label s102");
  expect(await scrolled()).toBe(before);

  for (const [key, id] of [
    ["j", "s161"],
    ["k", "s101"],
  ] as const) {
    await app.type(key.repeat(60));
    await shownSample().toBe(id);
    await app.until(`const entry = document.querySelector(".queue-entry[aria-selected=true]");
      const { left, top, height } = entry?.getBoundingClientRect() ?? {};
      return entry?.contains(document.elementFromPoint(left + 9, top + height / 2))`);
  }
});
