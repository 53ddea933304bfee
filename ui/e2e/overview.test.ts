// The five places, the overview, and the way from it to an export.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { bitmap, button, makeWorkspace, NINE_SAMPLES, Sandbox } from "./harness";

const SAMPLES = [
  { id: "a", label: "It isnâ€™t far", runs: { one: { prediction: "It isn’t far" } } },
  {
    id: "b",
    label: "Turn left here",
    runs: { one: { prediction: "Sorry, I can't help with that." } },
  },
];

test("a new workspace opens on its overview, whose step leads on to an export that can be opened", async () => {
  const sandbox = new Sandbox();
  mkdirSync(sandbox.path("bin"));
  const opener = `#!/bin/sh\nprintf %s "$1" > "${sandbox.path("opened")}"`;
  writeFileSync(sandbox.path("bin", "xdg-open"), opener, { mode: 0o755 });
  const app = await sandbox.launch(makeWorkspace(sandbox, SAMPLES));

  await app.click("[data-matter=refusal]");
  await expect.poll(() => app.texts(".samples-id > button")).toEqual(["b"]);
  await app.chord("Ctrl+1");
  await app.wait("[data-step=likelyErrors] button:focus");
  await app.chord("Enter");
  await app.wait(".doubt-row");
  await app.type("y");
  await app.wait({ css: ".sheet-figures", text: "1 decided" });

  await app.chord("Ctrl+1");
  await app.wait({ css: ".overview-runs .good", text: "−" });
  await app.click(button("1 label changed"));
  await expect.poll(() => app.texts(".samples-id > button")).toEqual(["a"]);

  await app.chord("Ctrl+4");
  await app.click(button("Next: check and freeze"));
  await app.click(button("Export without a version"));
  await app.click(".export-form [type=submit]");
  await app.click({ css: "[data-state=written] button", text: "Open the folder" });
  const folder = sandbox.path("set-corrected");
  expect(readFileSync(`${folder}/test.jsonl`, "utf8")).toContain("It isn’t far");
  await expect
    .poll(() => existsSync(sandbox.path("opened")) && readFileSync(sandbox.path("opened"), "utf8"))
    .toBe(folder);
});

test("a place is found on the screen that it was left on, and Review's screens share one selection", async () => {
  const sandbox = new Sandbox();
  const app = await sandbox.launch(makeWorkspace(sandbox, NINE_SAMPLES), "--sample", "s4");
  await app.wait(".workbench[data-sample=s4]");
  await app.chord("Ctrl+PageUp");
  await app.wait(".samples-row[data-sample=s4][data-cursor]");
  await app.fill(".toolbar input", "se1f");
  await expect.poll(() => app.texts(".samples-id > button")).toEqual(["s1"]);
  await app.chord("Ctrl+3");
  await app.wait("[data-screen=leaderboard]");
  await app.chord("Ctrl+2");
  await app.wait("[data-screen=samples]");
  await app.chord("Ctrl+PageDown");
  await app.wait(".workbench[data-sample=s1]");
  await expect.poll(() => app.texts(".queue-entry")).toHaveLength(1);
});

test("a set with no labels shows no score, and is offered drafts", async () => {
  const sandbox = new Sandbox();
  const workspace = sandbox.path("scans.errata");
  for (const folder of ["scans", "run"]) mkdirSync(sandbox.path(folder));
  writeFileSync(sandbox.path("scans", "one.bmp"), bitmap(230));
  writeFileSync(sandbox.path("run", "one.txt"), "read");
  sandbox.run(["import", workspace, sandbox.path("scans")]);
  sandbox.run(["add-run", workspace, "model", "--predictions", sandbox.path("run")]);
  const app = await sandbox.launch(workspace);

  await app.wait(".overview-next[data-step=draft]");
  await app.wait({ css: ".overview-part", text: "no scores until" });
  await app.go("leaderboard");
  await app.wait({ css: ".empty", text: "no scores without labels" });
  await app.go("review");
  await app.wait(".run-row");
  expect(await app.texts(".standing")).toEqual([]);
});
