import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { RunInfo, Scheme } from "../src/api/bindings";
import { makeWorkspace, NINE_SAMPLES, Sandbox } from "./harness";

/** One more sample, in a category that the scheme lacks. */
function importMap(sandbox: Sandbox, workspace: string): void {
  mkdirSync(sandbox.path("more"));
  const row = { image: "map.png", label: "North", category: "maps" };
  writeFileSync(join(sandbox.path("more"), "manifest.jsonl"), JSON.stringify(row));
  sandbox.run(["import", workspace, sandbox.path("more")]);
}

test("a run is removed and comes back, and undo asks before it goes on into an added run", async () => {
  const sandbox = new Sandbox();
  const workspace = makeWorkspace(sandbox, NINE_SAMPLES);
  mkdirSync(sandbox.path("predictions"));
  writeFileSync(join(sandbox.path("predictions"), "s1.txt"), "read");
  sandbox.run(["add-run", workspace, "gamma", "--predictions", sandbox.path("predictions")]);
  const runs = () => sandbox.json<RunInfo[]>("run", workspace).map(({ name }) => name);
  const app = await sandbox.launch(workspace);

  await app.go("runs");
  await app.click("[aria-label='Remove beta']");
  await app.waitUntilGone(".runs-page [data-run=beta]");
  for (let presses = 0; presses < 3; presses++) await app.chord("Ctrl+z");
  await app.wait({ css: "[role=dialog]", text: "added the run gamma" });
  expect(runs()).toEqual(["alpha", "beta", "gamma"]);

  await app.click({ css: "[role=dialog] button", text: "Undo" });
  await app.waitUntilGone(".runs-page [data-run=gamma]");
  await app.click({ css: ".toast button", text: "Redo" });
  await app.wait(".runs-page [data-run=gamma]");
});

test("reverting the comparison rules keeps a category that an import has added", async () => {
  const sandbox = new Sandbox();
  const workspace = makeWorkspace(sandbox, NINE_SAMPLES);
  sandbox.run(["scheme", workspace, "--fold", "case"]);
  importMap(sandbox, workspace);
  const app = await sandbox.launch(workspace);

  await app.go("changes");
  await app.click({ css: ".change[data-kind=settings] button", text: "Revert" });
  await app.wait({ css: ".toast", text: "Reverted" });
  const { comparison, categories } = sandbox.json<Scheme>("scheme", workspace);
  expect(comparison.case).toBe(false);
  expect(categories.map(({ id }) => id)).toContain("maps");
});

test("an import is undone while one of its samples is under review", async () => {
  const sandbox = new Sandbox();
  const workspace = makeWorkspace(sandbox, NINE_SAMPLES);
  const app = await sandbox.launch(workspace);
  await app.wait(".overview");
  importMap(sandbox, workspace);
  await app.go("changes");
  await app.click({ css: ".change .link", text: "map" });
  await app.wait(".workbench[data-sample=map]");

  await app.chord("Ctrl+z");
  await app.wait({ css: ".toast", text: "Undid the import that added 1 sample" });
  await app.waitUntilGone(".workbench[data-sample=map]");
});
