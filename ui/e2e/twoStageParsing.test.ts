import { mkdirSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { bitmap, button, Sandbox, mockModelServer } from "./harness";

const LAYOUT = "<box:50 50 950 200><label:title><up>\n<box:1\n<box:50 300 950 900><label:text><up>";

test("a folder of pages is parsed twice in two stages, and drafted by the runs' vote", async () => {
  const model = await mockModelServer(({ messages }) =>
    JSON.stringify(messages).includes("Analyze the image layout.") ? LAYOUT : "Tides",
  );
  const sandbox = new Sandbox();
  const workspace = sandbox.path("pages.errata");
  mkdirSync(sandbox.path("scans"));
  writeFileSync(sandbox.path("scans", "p.bmp"), bitmap(200, 200, 120));
  sandbox.run(["import", workspace, sandbox.path("scans"), "--kind", "page"]);
  const app = await sandbox.launch(workspace);
  await app.go("review");
  await app.wait({ css: ".workbench p", text: "draft them by vote" });
  await app.chord("Ctrl+e");

  for (const run of ["first", "second"]) {
    await app.click(button("Parse…"));
    await app.fill("[name=run]", run);
    await app.fill("[name=url]", model.url);
    await app.fill("[name=model]", run);
    await app.wait({ css: ".call-count", text: "1 missing" });
    await app.click(button("Try one sample"));
    await app.wait({ css: ".call-trial", text: "line 2 of the layout" });
    await app.wait({ css: ".call-trial .found-page", text: "# Tides" });
    await app.click(button("Ask for 1"));
    await app.waitUntilGone("[role=dialog]");
  }
  await expect.poll(() => app.texts(".found-regions > span")).toEqual(["1", "2"]);
  await app.click(button("Draft pages"));
  await app.click(button("Label 1 image"));
  await app.click(button("Review 1 model-made label"));
  await app.wait({ css: ".page-cautions", text: "nobody has approved it" });
  await expect.poll(() => app.texts(".region-class")).toEqual(["Title", "Text"]);
});
