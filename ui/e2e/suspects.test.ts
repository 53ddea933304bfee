import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { makeWorkspace, menuItem, Sandbox, type AppWindow, type FixtureSample } from "./harness";
import { copyImage, EDITOR, openWorkspace, review } from "./reviewHelpers";

const CURRENT = ".doubt-note[aria-current]";
const SOURCE = "def take(self, cost):\n    self.tokens -= cost\n    return self.tokens\n";

/** Three runs that read `text`. Each has an error of its own, so that they count as independent. */
const readings = (text: string) => ({
  one: { prediction: text.replace("def", "dcf") },
  two: { prediction: text.replace("take", "tako") },
  three: { prediction: text.replace("return", "retum") },
});

const sample = (id: string, corrupt = (label: string) => label): FixtureSample => {
  const text = `${SOURCE}# 😀 ${id}`;
  return { id, label: corrupt(text), runs: readings(text) };
};
const CORRECT_SAMPLES = ["p", "q", "r", "s", "t", "u"].map((id) => sample(id));

async function pickQueue(app: AppWindow, name: string) {
  await app.type("q");
  await app.click(menuItem(name));
  await app.waitUntilGone("[role=menu]");
}

const queueIds = (app: AppWindow) =>
  app.script<string[]>(
    "return [...document.querySelectorAll('.queue-entry')].map((row) => row.dataset.sample)",
  );

test("doubts are accepted, dismissed and passed by key, in a queue that holds still", async () => {
  const corrupt = (text: string) =>
    text
      .replace("self.tokens -=", "se1f.tokens -=")
      .replace("😀 ", "😀 \u200b")
      .replaceAll("\n", "\r\n");
  const first = sample("a", corrupt);
  const { app, stored, storedLabel, shownSample } = await review([
    ...CORRECT_SAMPLES,
    first,
    sample("b", (text) => text.replace("cost)", "c0st)")),
  ]);
  await pickQueue(app, "Suspects");
  await expect.poll(() => queueIds(app)).toEqual(expect.arrayContaining(["a", "b"]));
  const order = await queueIds(app);
  await app.wait(".queue-entry[data-sample=b] code");
  await app.click(".queue-entry[data-sample=a]");

  await app.wait({ css: CURRENT, text: "self3/3" });
  expect(stored("a").label).toBe(first.label);
  await app.type("y");
  const corrected = first.label.replace("se1f", "self");
  await storedLabel("a").toBe(corrected);
  expect(stored("a").history[0]?.reason).toContain("se1f");

  await app.wait(`${CURRENT} [data-glyph=ZWSP]`);
  await app.click(`${CURRENT} [data-command=acceptDoubt]`);
  await storedLabel("a").toBe(corrected.replace("\u200b", ""));
  await app.wait({ css: ".queue-entry[data-sample=a]", text: "No doubt left" });
  await app.chord("Ctrl+z");
  await storedLabel("a").toBe(corrected);

  await app.wait(`${CURRENT} [data-glyph=ZWSP]`);
  await app.type("w");
  await app.waitUntilGone(".doubt-note");
  expect(stored("a").label).toBe(corrected);
  expect(await queueIds(app)).toEqual(order);

  await app.click(".queue-entry");
  await shownSample().toBe(order[0]);
  await app.type(".");
  await shownSample().toBe(order[1]);
  await app.chord("Shift+q");
  await expect.poll(() => queueIds(app)).toEqual(order.filter((id) => id !== "a"));
});

test("a doubt is never applied to a text that it was not found in", async () => {
  const corrupted = sample("a", (text) => text.replace("self.tokens -=", "se1f.tokens -="));
  const { app, storedLabel } = await review([corrupted, ...CORRECT_SAMPLES]);
  await app.wait(CURRENT);
  await app.type("e");
  // In one task, so that the click comes before any new answer can.
  await app.script(
    `const accept = document.querySelector(arguments[0]);
    document.execCommand("insertText", false, "\\t");
    accept.click();`,
    `${CURRENT} [data-command=acceptDoubt]`,
  );
  await app.chord("Escape");
  await app.wait("[data-save=saved]");
  await storedLabel("a").toBe(`\t${corrupted.label}`);
});

test("a spot check hides doubts until the decision, and counts one that changes no status", async () => {
  const sandbox = new Sandbox();
  const corrupted = sample("a", (text) => text.replace("self.tokens -=", "se1f.tokens -="));
  const workspace = makeWorkspace(sandbox, [corrupted, ...CORRECT_SAMPLES]);
  sandbox.run(["edit", workspace], JSON.stringify({ sample: "a", status: "rework" }));
  sandbox.run(["spot-check", workspace, "--draw", "7", "--seed", "0"]);
  const { app, shownSample } = await openWorkspace(sandbox, workspace);
  await app.wait(CURRENT);

  await pickQueue(app, "Spot check");
  await app.click(".queue-entry[data-sample=a]");
  await shownSample().toBe("a");
  await app.wait({ css: ".doubts-bar", text: "once you decide" });
  await app.waitUntilGone(".doubt-note");
  await app.type("r");
  await app.wait({ css: ".spot-estimate", text: "1 of 7 checked, 1 wrong" });
  await app.wait({ css: ".spot-estimate", text: "only in the order drawn" });
  await app.click(".queue-entry[data-sample=a]");
  await app.wait(CURRENT);

  await pickQueue(app, "Suspects");
  await app.wait({ css: ".queue-entry[aria-selected=true]", text: "se1f" });
  await app.type("r");
  await app.wait({ css: ".queue-progress", text: "1 of" });
});

test("proposals are accepted and rejected by key, and the history names their source", async () => {
  const sandbox = new Sandbox();
  const workspace = makeWorkspace(sandbox, CORRECT_SAMPLES);
  const revised = ["p", "q"].map((id) => JSON.stringify({ id, label: `revised ${id}` }));
  writeFileSync(sandbox.path("revised.jsonl"), revised.join("\n"));
  sandbox.run(["propose", workspace, sandbox.path("revised.jsonl"), "--source", "vendor"]);

  const { app, stored, storedLabel, shownSample } = await openWorkspace(sandbox, workspace);

  await pickQueue(app, "Proposals");
  await expect.poll(() => queueIds(app)).toEqual(["p", "q"]);
  await app.wait(".proposals .diff ins");
  await app.chord("Shift+y");
  await storedLabel("p").toBe("revised p");
  await app.wait({ css: EDITOR, text: "revised p" });
  await app.type("sj");
  await shownSample().toBe("q");
  await app.chord("Shift+w");
  await app.wait({ css: ".queue-progress", text: "2 of 2 done" });
  expect(stored("q").label).toBe(sample("q").label);
  await app.type("k");
  await app.wait({ css: ".history-reason", text: "vendor" });
});

test("the runs' vote is taken by key and stays model-made until approved, also on a replaced image", async () => {
  const sandbox = new Sandbox();
  const workspace = makeWorkspace(sandbox, CORRECT_SAMPLES);
  sandbox.run(["edit", workspace], JSON.stringify({ sample: "r", label: null }));
  copyImage("plain.png", sandbox.path("set/images/r.bmp"));
  sandbox.run(["accept-image", workspace, "r"]);
  const { app, stored, storedLabel } = await openWorkspace(sandbox, workspace);

  await pickQueue(app, "Unlabelled");
  await app.wait({ css: ".vote", text: "% agreement" });
  await app.chord("Ctrl+Enter");
  await app.wait({ css: ".toast", text: "no label to approve" });
  expect(stored("r").status).toBe("unreviewed");
  await app.chord("Shift+y");
  await storedLabel("r").toBe(sample("r").label);
  await app.wait({ css: ".label-pane .badge", text: "model-made" });
  await app.wait({ css: ".run-row[aria-current]", text: "older image" });
  await app.type("c");
  await app.waitUntilGone({ css: ".run-row[aria-current]", text: "older image" });
  await app.chord("Ctrl+Enter");
  await app.waitUntilGone({ css: ".label-pane .badge", text: "model-made" });
  expect(await queueIds(app)).toEqual(["r"]);
});
