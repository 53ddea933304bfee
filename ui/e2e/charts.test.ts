import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { button, makeWorkspace, Sandbox } from "./harness";

test("the charts that are written are those of the preview, and of the command line", async () => {
  const sandbox = new Sandbox();
  const app = await sandbox.launch(makeWorkspace(sandbox, [{ id: "a", label: "a" }]));
  const rows = (folder: string) => readFileSync(sandbox.path(`${folder}/metadata.jsonl`), "utf8");

  await app.wait(".overview");
  await app.chord("Ctrl+e");
  await app.click({ css: ".tool-list > button", text: "Charts" });
  await app.wait(".charts-gallery");
  await app.fill("[name=count]", "2");
  await app.click("[name=bar]");
  await app.click({ css: ".charts-gallery[aria-busy=false] button", text: "Stacked bar" });
  await app.wait({ css: "figcaption", text: "en-0-00002-stacked_bar-masked" });
  const cells = await app.texts(".charts-table tbody tr:last-child td");

  await app.fill("[name=folder]", sandbox.path("window"));
  await app.click(button("Write the charts"));
  await app.wait(button("Import them"));
  expect(rows("window")).toContain(`<fcel>${cells.join("<fcel>")}<nl>"`);
  const flags = ["--count", "2", "--kinds", "grouped_bar,stacked_bar"];
  expect(sandbox.json("synth", "charts", sandbox.path("shell"), ...flags)).toMatchObject({
    samples: 4,
  });
  expect(rows("shell")).toBe(rows("window"));
});
