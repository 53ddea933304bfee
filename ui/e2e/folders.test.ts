import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { button, makeWorkspace, NINE_SAMPLES, Sandbox, writeBenchmark } from "./harness";

const SUBMIT = "button[type=submit]";
const TWO_SAMPLES = NINE_SAMPLES.slice(0, 2);

test("a set whose images are links to elsewhere is imported after a yes", async () => {
  const sandbox = new Sandbox();
  const source = writeBenchmark(sandbox.path("work/set"), TWO_SAMPLES);
  renameSync(join(source, "images"), sandbox.path("linked"));
  symlinkSync(sandbox.path("linked"), join(source, "images"));
  const app = await sandbox.launch();

  await app.click(button("Import a benchmark"));
  await app.fill("[name=source]", source);
  await app.chord("Enter");
  await app.wait({ css: "[role=alert]", text: sandbox.path("linked") });
  await app.click("[name=allow-outside]");
  await app.click({ css: SUBMIT, text: "Import" });
  await app.go("review");
  await app.wait("[data-image=ok]");
});

test("an image in a folder that this user has not chosen is shown after a yes", async () => {
  const sandbox = new Sandbox();
  const workspace = sandbox.path("received/set.errata");
  sandbox.run(["import", workspace, writeBenchmark(sandbox.path("set"), TWO_SAMPLES)]);
  rmSync(sandbox.path("config/errata/chosen-folders.jsonl"));
  const app = await sandbox.launch(workspace);

  await app.go("review");
  await app.wait({ css: "[data-image=not_chosen]", text: sandbox.path("set") });
  await app.click("[name=allow-folder]");
  await app.wait(".image-frame > img");
});

test("another workspace's export and patch are replaced only after a yes", async () => {
  const sandbox = new Sandbox();
  const other = sandbox.path("other.errata");
  const folder = sandbox.path("out");
  const patch = sandbox.path("patches/p.errata-patch");
  mkdirSync(sandbox.path("patches"));
  sandbox.run(["import", other, writeBenchmark(sandbox.path("other"), TWO_SAMPLES)]);
  sandbox.run(["export", other, folder]);
  sandbox.run(["patch", other, patch]);
  const theirs = readFileSync(patch, "utf8");
  const app = await sandbox.launch(makeWorkspace(sandbox, NINE_SAMPLES));

  await app.go("export");
  await app.fill("[name=folder]", folder);
  await app.wait({ css: ".callout", text: "another workspace" });
  expect(await app.texts(`${SUBMIT}:disabled`)).toEqual(["Export"]);
  await app.click("[name=overwrite]");
  await app.click(SUBMIT);
  await app.wait("[data-state=written]");

  await app.go("team");
  await app.click(button("Write a patch…"));
  await app.fill("[name=path]", patch);
  await app.chord("Enter");
  await app.click("[role=dialog] [name=overwrite]");
  await app.click(`[role=dialog] ${SUBMIT}`);
  await app.waitUntilGone("[role=dialog]");
  expect(readFileSync(patch, "utf8")).not.toBe(theirs);
});
