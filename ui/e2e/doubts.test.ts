// The keys for doubts: which doubt they act on, and that none is lost however fast they come.

import { expect, test } from "vitest";
import { writeFileSync } from "node:fs";
import { makeWorkspace, menuItem, Sandbox, type AppWindow, type FixtureSample } from "./harness";
import { EDITOR, openWorkspace, review } from "./reviewHelpers";

const CURRENT = ".doubt-note[aria-current]";
const ROW = ".queue-entry[aria-selected=true]";
const WORDS = "apple bottle candle dollar eagle fellow gallop hollow island".split(" ");

const linesOf = (id: string, words = WORDS) =>
  words.map((word, at) => `line ${at} of ${id} has the ${word} in it\n`).join("");

/** Three runs that read `text`. Each has an error of its own, so that they count as independent. */
const sample = (id: string, text = linesOf(id), label = text): FixtureSample => ({
  id,
  label,
  runs: {
    one: { prediction: text.replace("has", "hos") },
    two: { prediction: text.replace("the", "thc") },
    three: { prediction: text.replace("line", "lime") },
  },
});
const CORRECT_SAMPLES = ["p", "q", "r", "s", "t", "u"].map((id) => sample(id));

/** The first `count` lines each have a zero-width space, which is always a doubt. */
function corrupted(id: string, count: number) {
  const words = WORDS.map((word, at) => (at < count ? `${word}\u200b` : word));
  return sample(id, linesOf(id), linesOf(id, words));
}

/** Presses the keys in one task, so that each comes before the screen can follow the last. A capital has Shift. */
const pressAtOnce = (app: AppWindow, keys: string) =>
  app.script(
    `return (async () => {
      for (const key of arguments[0]) {
        const pressed = { key, shiftKey: key !== key.toLowerCase(), bubbles: true, cancelable: true };
        document.body.dispatchEvent(new KeyboardEvent("keydown", pressed));
        await null;
      }
    })()`,
    keys,
  );

async function openSuspects(app: AppWindow) {
  await app.type("q");
  await app.click(menuItem("Suspects"));
  await app.waitUntilGone("[role=menu]");
}

test("nine presses of y without a pause accept nine doubts", async () => {
  const { app, storedLabel } = await review([corrupted("a", 9), ...CORRECT_SAMPLES]);
  await app.wait({ css: ".doubts-bar", text: "1 of 9" });
  await app.type("y".repeat(9));
  await storedLabel("a").toBe(linesOf("a"));
});

test("keys keep their order across moves, an undo and typing", async () => {
  const samples = [corrupted("a", 2), corrupted("b", 3), corrupted("c", 1), ...CORRECT_SAMPLES];
  const { app, stored, storedLabel } = await review(samples);
  await app.type("yy.wy");
  await app.chord("Ctrl+z");
  await app.type("yyrye# ");
  await app.chord("Escape");
  await app.type("jr");

  await expect.poll(() => stored("p").status).toBe("rework");
  await storedLabel("a").toBe(linesOf("a"));
  await storedLabel("b").toBe(corrupted("b", 1).label);
  expect(stored("b").status).toBe("rework");
  expect(stored("c").label?.replace("# ", "")).toBe(linesOf("c"));
  expect(stored("c").label).toContain("# ");
});

test("proposals are decided by keys that outrun the screen", async () => {
  const { app, sandbox, workspace, stored, storedLabel } = await review(CORRECT_SAMPLES);
  for (const source of ["first", "second"]) {
    const lines = ["p", "q", "r"].map((id) => JSON.stringify({ id, label: `${source} ${id}` }));
    writeFileSync(sandbox.path("revised.jsonl"), lines.join("\n"));
    sandbox.run(["propose", workspace, sandbox.path("revised.jsonl"), "--source", source]);
  }
  await app.wait(".proposals [data-source=second]");
  await pressAtOnce(app, "WYjjYW");

  await expect.poll(() => stored("r").proposals).toEqual({});
  await storedLabel("p").toBe("second p");
  expect([stored("q").label, stored("r").label]).toEqual([linesOf("q"), "first r"]);
});

test("the queue's row names the doubt that y accepts, and that doubt is on screen", async () => {
  const filler = Array.from({ length: 80 }, (_, at) => `filler number ${at}\n`).join("");
  const text = (id: string) => `${linesOf(id)}${filler}the closing sentence of the page\n`;
  // The misread word at the end outweighs the zero-width space at the start.
  const misread = { a: "c1osing", b: "closinq" };
  const twice = Object.entries(misread).map(([id, word]) =>
    sample(id, text(id), text(id).replace("apple", "apple\u200b").replace("closing", word)),
  );
  const { app, sandbox, workspace, storedLabel } = await review([...CORRECT_SAMPLES, ...twice]);
  const isInView = () =>
    app.until(
      `const card = [...document.querySelectorAll(arguments[0])].find((it) => !it.closest(".pane-buffer-back"));
      if (!card) return false;
      const { x, y, height } = card.querySelector(".doubt-card").getBoundingClientRect();
      return card.contains(document.elementFromPoint(x + 5, y + height / 2))`,
      CURRENT,
    );
  await openSuspects(app);
  await app.click(".queue-entry");

  for (const { id } of sandbox.json<{ id: "a" | "b" }[]>(
    "list",
    workspace,
    "--queue",
    "suspects",
  )) {
    await app.wait({ css: `${ROW}[data-sample=${id}]`, text: misread[id] });
    await app.wait({ css: CURRENT, text: "closing" });
    await isInView();
    await app.type("y");
    await storedLabel(id).toBe(text(id).replace("apple", "apple\u200b"));
    await app.waitUntilGone({ css: ROW, text: misread[id] });
    await app.wait(`${CURRENT} [data-glyph=ZWSP]`);
    await isInView();
    await app.type("j");
  }
});

test("a run's text taken into an unlabelled image is model-made, whole or as a difference", async () => {
  const { app, editAs, stored, storedLabel } = await review(CORRECT_SAMPLES);
  for (const id of ["p", "q"]) editAs("other", { sample: id, label: null });
  await app.waitUntilGone({ css: EDITOR, text: "apple" });
  await pressAtOnce(app, "AjajA");

  await storedLabel("r").toBe(linesOf("r").replace("has", "hos"));
  expect(["p", "q", "r"].map((id) => stored(id).model_made)).toEqual([true, true, false]);
  await app.type("k");
  await app.wait({ css: ".label-pane .badge", text: "model-made" });
});

test("a digit makes no override on a run that has no judge", async () => {
  const { app, stored } = await review(CORRECT_SAMPLES);
  await app.type("7xr");
  await expect.poll(() => stored("p").status).toBe("rework");
  expect(stored("p").runs.one?.override.dimension_scores).toEqual({});
});

test("a doubt that only follows the set's convention comes after a real error", async () => {
  const capitalised = (id: string, at: number) =>
    linesOf(id, WORDS.with(at, WORDS[at]?.toUpperCase() ?? ""));
  const samples = [..."abcdefgh"].map((id, at) => {
    const label = capitalised(id, at);
    return sample(id, linesOf(id), id === "a" ? label.replace("island", "is1amd") : label);
  });
  const sandbox = new Sandbox();
  const workspace = makeWorkspace(sandbox, samples);
  // A set's conventions are known once it has been examined.
  sandbox.run(["doubts", workspace]);
  const { app } = await openWorkspace(sandbox, workspace);
  await app.wait({ css: CURRENT, text: "island" });
  await app.type(".");
  await app.wait({ css: CURRENT, text: "apple" });
});
