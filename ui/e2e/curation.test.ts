import { rmSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { button, makeWorkspace, NINE_SAMPLES, Sandbox, writeBenchmark } from "./harness";
import type { FixtureSample } from "./harness";

const labelOf = (sandbox: Sandbox, workspace: string, id: string) =>
  sandbox.json<{ label: string | null }>("show", workspace, id).label;

test("a replacement is previewed, narrowed, applied and undone, and never from an old preview", async () => {
  const sandbox = new Sandbox();
  const labels = { a: "se1f.x\r\n\tse1f.y ", b: "<b>se1f</b>", c: "SE1F", d: "other" };
  const samples = Object.entries(labels).map(([id, label]) => ({ id, label }));
  const workspace = makeWorkspace(sandbox, samples);
  const stored = () => Object.keys(labels).map((id) => labelOf(sandbox, workspace, id));
  const app = await sandbox.launch(workspace);

  await app.wait(".overview");
  await app.chord("Ctrl+Shift+f");
  await app.until("return document.activeElement.name === 'find'");
  await app.type("se1f");
  await app.fill("[name=replace]", "self");
  await app.wait(button("Replace in 2 labels"));
  expect(await app.texts(".match-text")).toEqual([
    "se1fself.x",
    "\tse1fself.y ",
    "<b>se1fself</b>",
  ]);

  // In one script, so that the preview cannot catch up between the typing and the keys.
  for (const field of ["[name=replace]", "[role=searchbox]"]) {
    await app.click(field);
    await app.script(`
      document.execCommand("insertText", false, "?");
      const keys = { key: "Enter", ctrlKey: true, bubbles: true };
      return Promise.resolve().then(() => {
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", keys));
        document.execCommand("delete");
      });`);
    await app.wait(button("Replace in 2 labels"));
  }

  await app.click("[name=ignore-case]");
  await app.wait(button("Replace in 3 labels"));
  await app.type("jjx");
  await app.wait(button("Replace in 2 labels"));
  await app.chord("Enter");
  await app.wait({ css: ".cm-line", text: "<b>se1f</b>" });
  await app.go("curate");
  await app.wait("[aria-current] > .match[data-sample=b][data-left-out=true]");
  await app.wait(button("Replace in 2 labels"));
  expect(stored()).toEqual(Object.values(labels));
  await app.chord("Ctrl+Enter");
  await app.wait({ css: ".tool-outcome", text: "Changed 2 labels" });
  expect(stored()).toEqual(["self.x\r\n\tself.y ", labels.b, "self", "other"]);
  await app.click(button("Undo"));
  await expect.poll(stored).toEqual(Object.values(labels));

  await app.click("[name=regex]");
  await app.fill("[name=find]", "(");
  await app.wait({ css: "[role=alert]", text: "not valid" });
  await app.fill("[name=find]", " +$");
  await app.click("[name=replace]");
  await app.chord("Ctrl+a");
  await app.chord("Backspace");
  await app.wait(".replace-unseen .glyph-space");
  await app.click(button("Delete from 1 label"));
  await app.wait(".tool-outcome");
  expect(labelOf(sandbox, workspace, "a")).toBe("se1f.x\r\n\tse1f.y");

  // Undo would now take back this edit, so it is no longer offered for the replacement.
  sandbox.run(["edit", workspace], JSON.stringify({ sample: "d", label: "edited" }));
  await app.waitUntilGone(".tool-outcome");
});

test("a spot check gives an estimate, and asks before it is drawn again", async () => {
  const sandbox = new Sandbox();
  const workspace = makeWorkspace(sandbox, NINE_SAMPLES);
  const app = await sandbox.launch(workspace);

  await app.go("curate");
  await app.fill("[name=size]", "10");
  await app.wait({ css: ".tool-draw", text: "from 1 to 9" });
  await app.fill("[name=size]", "4");
  await app.chord("Enter");
  await app.wait({ css: ".spot-check-card", text: "0 of 4 checked" });
  const drawn = sandbox.json<{ id: string }[]>("list", workspace, "--queue", "spot_check");
  const answers = ["approved", "rework"].map((status, at) =>
    JSON.stringify({ sample: drawn[at]?.id, status }),
  );
  sandbox.run(["edit", workspace], answers.join("\n"));
  await app.wait({ css: ".tool-estimate", text: "Of 2 checked, 1 was wrong: 50.0%" });
  await app.click(button("Draw a new spot check"));
  await app.wait({ css: "[role=dialog]", text: "checked 2 of its 4 labels" });
  await app.click(button("Cancel"));
  await app.waitUntilGone("[role=dialog]");
  await app.type("c");
  await expect.poll(() => app.texts(".queue-entry")).toHaveLength(2);
});

test("proposals come in from a file, whose broken line is skipped only when asked", async () => {
  const sandbox = new Sandbox();
  const app = await sandbox.launch(makeWorkspace(sandbox, NINE_SAMPLES));
  const revised = sandbox.path("revised.jsonl");
  const line = (sample: string, label: string) => JSON.stringify({ sample, label });
  writeFileSync(revised, [line("s2", "$ cargo test"), "{", line("nobody", "x"), ""].join("\n"));
  await app.go("curate");
  await app.click(button("Proposals"));
  await app.fill("[name=path]", revised);
  await app.chord("Enter");
  await app.wait({ css: "[role=alert]", text: "revised.jsonl:2" });
  await app.click("[name=skip-invalid]");
  await app.click(button("Take in proposals"));
  await app.wait({ css: ".tool-report", text: "1 proposal from revised.jsonl" });
  await app.wait({ css: ".tool-report", text: "match no single sample" });
  await app.click(button("Review proposals"));
  await expect.poll(() => app.texts(".queue-entry")).toEqual([expect.stringContaining("s2")]);
});

test("a confusion opens the samples that it occurs in", async () => {
  const sandbox = new Sandbox();
  const app = await sandbox.launch(makeWorkspace(sandbox, NINE_SAMPLES));

  await app.go("curate");
  await app.click(button("Confusions"));
  await app.click("[data-run=alpha] [title^='1 read as l']");
  await expect.poll(() => app.texts(".queue-entry")).toEqual([expect.stringContaining("s1")]);
});

test("the runs label the images that they agree on, and leave the rest to a person", async () => {
  const sandbox = new Sandbox();
  const readings = {
    sure: ["return self.root", "return self.root", "return self.root"],
    unsure: ["alpha beta gamma", "12345 678", "zzz"],
  };
  const samples = Object.entries(readings).map(([id, predictions]): FixtureSample => ({
    id,
    label: "",
    runs: Object.fromEntries(predictions.map((prediction, at) => [`run${at}`, { prediction }])),
  }));
  const folder = writeBenchmark(sandbox.path("set"), samples);
  rmSync(sandbox.path("set", "manifest.jsonl"));
  const workspace = sandbox.path("set.errata");
  sandbox.run(["import", workspace, folder]);
  const app = await sandbox.launch(workspace);

  await app.go("curate");
  await app.click(button("Agreement"));
  await expect.poll(() => app.texts(".agreement-cell")).toHaveLength(6);

  await app.click(button("Labels by vote"));
  await app.wait({ css: ".borderline", text: "return self.root" });
  await app.type("e");
  await app.chord("Home");
  await app.wait({ css: ".consensus-passing", text: "2 of 2" });
  await app.chord("End");
  await app.chord("ArrowLeft");
  await app.click(button("Label 1 image"));
  await app.wait(button("Review 1 unlabelled image"));
  expect(labelOf(sandbox, workspace, "sure")).toBe("return self.root");
  expect(labelOf(sandbox, workspace, "unsure")).toBeNull();
  await app.click(button("Review 1 model-made label"));
  await expect.poll(() => app.texts(".queue-entry")).toEqual([expect.stringContaining("sure")]);
});
