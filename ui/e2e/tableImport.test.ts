import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { button, menuItem, Sandbox } from "./harness";

test("a CSV is mapped in the preview, with its images named by a template", async () => {
  const sandbox = new Sandbox();
  const folder = sandbox.path("set");
  mkdirSync(folder);
  for (const name of ["0.png", "1.png"]) {
    copyFileSync(join(import.meta.dirname, "images/plain.png"), join(folder, name));
  }
  writeFileSync(join(folder, "rows.csv"), "Ground Truth;Engine\nfirst;f1rst\nsecond;second\n");
  const app = await sandbox.launch();

  await app.click(button("Import a benchmark"));
  await app.fill("[name=source]", join(folder, "rows.csv"));
  await app.wait({ css: ".mapping [role=status]", text: "give a path template" });
  await app.fill("[name=template]", "{row}.png");
  await app.wait({ css: ".mapping [role=status]", text: "2 images found" });
  await app.click("[aria-label='Role of Engine']");
  await app.click(menuItem("Prediction"));
  await app.fill("[aria-label='Name for Engine']", "ours");
  await app.chord("Enter");
  await app.wait({ css: "tbody th", text: "ours" });
  await app.click({ css: "button[type=submit]", text: "Import" });
  await app.go("samples");
  await expect.poll(() => app.texts("[data-column=label]")).toEqual(["first", "second"]);
});
