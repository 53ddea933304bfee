import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { button, makePagesWorkspace, Sandbox } from "./harness";

test("a page is previewed beside its capture, written, and compared once a run has read both", async () => {
  const sandbox = new Sandbox();
  const content = "Rivers carry silt";
  const blocks = [{ category: "text_block", at: [20, 20, 380, 200], content }];
  const workspace = makePagesWorkspace(sandbox, [{ id: "p", blocks, runs: { r: content } }]);
  const app = await sandbox.launch(workspace);

  await app.wait(".place-tabs");
  await app.chord("Ctrl+e");
  await app.click(button("Camera captures"));
  await app.wait(".capture-sides > :nth-child(2) polygon");
  await app.click({ css: "label", text: "Outlines" });
  await app.waitUntilGone(".capture-sides polygon");

  await app.click(button("Light"));
  await app.fill("[name=folder]", sandbox.path("out"));
  await app.chord("Enter");
  await app.wait(button("Import them"));
  sandbox.run(["import", workspace, sandbox.path("out")]);
  await app.wait(button("Open the runs"));

  writeFileSync(sandbox.path("r", "p-light-0-1.md"), "Rivers carry salt");
  sandbox.run(["add-run", workspace, "r", "--predictions", sandbox.path("r")]);
  await app.wait(".table .bad");
  expect(await app.texts(".table tbody td")).toEqual(["Overall", "1", "100.00", "93.33", "6.67"]);
});
