import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { button, makeWorkspace, NINE_SAMPLES, Sandbox } from "./harness";

test("a run is added, judged by the built-in judge, renamed, and another hidden", async () => {
  const sandbox = new Sandbox();
  const predictions = sandbox.path("predictions");
  mkdirSync(predictions);
  for (const { id, label } of NINE_SAMPLES) writeFileSync(join(predictions, `${id}.txt`), label);
  const app = await sandbox.launch(makeWorkspace(sandbox, NINE_SAMPLES));

  await app.go("runs");
  await app.click(button("Add a run"));
  await app.fill("[name=name]", "copy");
  await app.fill("[name=predictions]", predictions);
  await app.chord("Enter");
  await expect.poll(() => app.texts("[role=dialog] tbody td")).toEqual(["9", "0", "0"]);
  await app.click(button("Close"));

  await app.click({ css: "[data-run=copy] button", text: "built-in judge" });
  await app.wait({ css: "[data-run=copy] .badge", text: "built in" });
  await app.click("[aria-label='Edit copy']");
  await app.fill("[name=name]", "perfect");
  await app.chord("Enter");
  await app.waitUntilGone("[role=dialog]");
  await app.click("[data-run=beta] [name=hidden]");

  await app.go("leaderboard");
  await expect
    .poll(async () => (await app.texts(".ranking tbody th")).sort())
    .toEqual(["alpha", "perfect"]);
  expect(await app.texts("[data-run=perfect] [data-column=final]")).toEqual(["100.00"]);
  expect(await app.texts(".board")).toHaveLength(2);
});
