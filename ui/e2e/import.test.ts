import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { button, makeWorkspace, NINE_SAMPLES, Sandbox, writeBenchmark } from "./harness";

const IMPORT = { css: "button[type=submit]", text: "Import" };

test("plain images take their labels from another folder, or go without", async () => {
  const sandbox = new Sandbox();
  const images = sandbox.path("images");
  const labels = sandbox.path("labels");
  for (const folder of [images, labels]) mkdirSync(folder);
  copyFileSync(join(import.meta.dirname, "images/plain.png"), join(images, "a.png"));
  copyFileSync(join(import.meta.dirname, "images/plain.bmp"), join(images, "b.bmp"));
  writeFileSync(join(labels, "a.txt"), "first");
  const app = await sandbox.launch();

  await app.click(button("Import a benchmark"));
  await app.fill("[name=source]", images);
  await app.fill("[name=labels]", labels);
  await app.chord("Enter");
  await app.click(IMPORT);
  await app.go("samples");
  await expect.poll(() => app.texts("[data-column=label]")).toEqual(["first", "No label yet"]);
});

test("importing again adds what is new and keeps an edit", async () => {
  const sandbox = new Sandbox();
  const workspace = makeWorkspace(sandbox, NINE_SAMPLES.slice(0, 1));
  sandbox.run(["edit", workspace], JSON.stringify({ sample: "s1", label: "corrected" }));
  const grown = writeBenchmark(sandbox.path("grown"), NINE_SAMPLES.slice(0, 2));
  const app = await sandbox.launch(workspace);

  await app.go("samples");
  await app.chord("Ctrl+i");
  await app.fill("[name=source]", grown);
  await app.chord("Enter");
  await app.wait({ css: ".figures > div", text: "New1" });
  await app.click(IMPORT);
  await expect.poll(() => app.texts("[data-column=label]")).toEqual(["corrected", "$ cargo build"]);
});

test("another source's labels are proposed, unless they are to replace", async () => {
  const sandbox = new Sandbox();
  const workspace = makeWorkspace(sandbox, NINE_SAMPLES.slice(0, 1));
  const revised = NINE_SAMPLES.slice(0, 1).map((sample) => ({ ...sample, label: "revised" }));
  const app = await sandbox.launch(workspace);

  await app.go("samples");
  await app.chord("Ctrl+i");
  await app.fill("[name=source]", writeBenchmark(sandbox.path("revised"), revised));
  await app.chord("Enter");
  await app.wait({ css: ".figures > div", text: "Proposed1" });
  await app.click("[name=replace-labels]");
  await app.waitUntilGone({ css: ".figures > div", text: "Proposed1" });
  await app.click(IMPORT);
  await expect.poll(() => app.texts("[data-column=label]")).toEqual(["revised"]);
});
