import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { button, NINE_SAMPLES } from "./harness";
import { review } from "./reviewHelpers";

test("an export has a label's earlier text when that is asked for", async () => {
  const { app, sandbox, editAs, stored } = await review(NINE_SAMPLES);
  const earlier = stored("s2").label;
  editAs("a", { sample: "s2", label: "[redacted]" });
  await app.go("export");
  await app.fill("[name=folder]", sandbox.path("out"));
  await app.click("[name=with-history]");
  await app.click("button[type=submit]");
  await app.wait("[data-state=written]");
  const change: unknown = JSON.parse(readFileSync(sandbox.path("out/changes.jsonl"), "utf8"));
  expect(change).toMatchObject({ before: earlier });
});

test("a report has every label when that is asked for", async () => {
  const { app, sandbox } = await review(NINE_SAMPLES);
  await app.go("leaderboard");
  await app.click(button("Report…"));
  await app.fill("[name=folder]", sandbox.path("report"));
  await app.click("[name=with-texts]");
  await app.click(button("Write"));
  await app.waitUntilGone("[role=dialog]");
  expect(readFileSync(sandbox.path("report/runs/alpha/samples.csv"), "utf8")).toContain('"label"');
});

test("a report says that its set is private when that is ticked", async () => {
  const { app, sandbox } = await review(NINE_SAMPLES);
  await app.go("leaderboard");
  await app.click(button("Report…"));
  await app.fill("[name=folder]", sandbox.path("report"));
  await app.click("[name=private]");
  await app.click(button("Write"));
  await app.waitUntilGone("[role=dialog]");
  expect(readFileSync(sandbox.path("report/runs/alpha/report.md"), "utf8")).toContain("is private");
});
