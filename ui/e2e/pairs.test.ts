import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { button, makePagesWorkspace, menuItem, Sandbox } from "./harness";

test("a label is shown drawn and damaged, and pairs are written once it is approved", async () => {
  const sandbox = new Sandbox();
  const workspace = makePagesWorkspace(sandbox, [
    {
      id: "tides",
      blocks: [{ category: "equation_isolated", at: [120, 330, 280, 370], content: "$$h=a^2$$" }],
      runs: { alpha: "$$h=a^2$$" },
    },
  ]);
  const app = await sandbox.launch(workspace);
  await app.go("review");
  await app.wait(".region-shape");
  await app.chord("Ctrl+Enter");
  await app.chord("Ctrl+e");
  await app.click(button("Damaged pairs"));
  await app.click(button("Layout"));
  await app.click(menuItem("1 Formula"));
  await app.click(button("Any damage"));
  await app.click(menuItem("Formula structure lost"));
  await app.wait({ css: "figcaption", text: "Damaged: Formula structure lost" });
  await app.wait({ css: ".pairs-answer", text: "A superscript" });

  await app.wait({ css: "p", text: "the 1 approved sample" });
  await app.fill("[name=count]", "3");
  await app.fill("[name=folder]", sandbox.path("pairs"));
  await app.click(button("Write pairs"));
  await app.wait(".tool-outcome");
  expect(readFileSync(sandbox.path("pairs/pairs.jsonl"), "utf8").trim().split("\n")).toHaveLength(
    3,
  );
});
