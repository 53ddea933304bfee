import { expect, test } from "vitest";
import { button, makePagesWorkspace, menuItem, Sandbox } from "./harness";

async function openTrainingTools() {
  const sandbox = new Sandbox();
  const content = "<table><tr><td>high</td><td>4.2</td></tr></table>";
  const app = await sandbox.launch(
    makePagesWorkspace(sandbox, [
      {
        id: "tides",
        blocks: [{ category: "table", at: [40, 100, 360, 200], content }],
        runs: { alpha: content },
      },
    ]),
  );
  await app.wait(".overview");
  await app.chord("Ctrl+e");
  return app;
}

test("a task's targets are shown in the parser's syntax, and a task that nothing fits says so", async () => {
  const app = await openTrainingTools();
  await app.click(button("Training targets"));
  await app.wait({ css: ".empty", text: "Nothing here fits this task" });

  await app.click('[aria-label="Training task"]');
  await app.click(menuItem("Table"));
  await expect.poll(() => app.texts(".training-example pre")).toEqual(["<fcel>high<fcel>4.2<nl>"]);

  await app.click(button("Export this task…"));
  await app.wait({ css: "[data-screen=export] .select", text: "Table" });
});

test("the reward follows the answer as it is typed", async () => {
  const app = await openTrainingTools();
  const reward = () => expect.poll(() => app.texts(".tool-estimate strong"));
  await app.click(button("Rewards"));
  await app.fill(".training-rollout > :first-child textarea", "abcd");
  await app.fill(".training-rollout > :last-child textarea", "abxd");
  await reward().toEqual(["0.7500"]);

  await app.click({ css: "[role=radio]", text: "Table: TEDS" });
  await app.fill(".training-rollout > :last-child textarea", "no table");
  await reward().toEqual(["0.0000"]);
});
