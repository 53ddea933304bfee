import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { button, makeWorkspace, menuItem, NINE_SAMPLES, Sandbox } from "./harness";

test("the export screen shows the rows and the skipped ones first, and then writes just those", async () => {
  const sandbox = new Sandbox();
  const folder = sandbox.path("pairs");
  const app = await sandbox.launch(makeWorkspace(sandbox, NINE_SAMPLES));
  const figures = () => expect.poll(() => app.texts(".export-report .figures dd"));

  await app.go("export");
  await app.click("button[aria-label=Format]");
  await app.click(menuItem("Messages JSONL"));
  await app.click(button("Typed filter"));
  await app.fill("[name=filter]", "difficulty:simple");
  await figures().toEqual(["2", "2", "0"]);

  await app.click("[name=pairs]");
  await app.fill("[name=folder]", folder);
  await figures().toEqual(["1", "1", "3"]);
  await app.wait({ css: ".export-skipped summary", text: "The run's answer is right" });
  await app.wait({ css: ".export-files pre", text: '"rejected_response":"return self.root"' });
  const [shown] = await app.texts(".export-files pre");
  expect(existsSync(folder)).toBe(false);

  await app.click("button[type=submit]");
  await app.wait({ css: "[data-state=written]", text: "Exported 1 row" });
  const [file = ""] = await app.texts(".export-files [aria-pressed=true]");
  expect(readFileSync(join(folder, file), "utf8").trim()).toBe(shown?.trim());

  await app.click(button("s2@beta"));
  await expect.poll(() => app.texts("[aria-label=Label]")).toEqual(["$ cargo build"]);
});
