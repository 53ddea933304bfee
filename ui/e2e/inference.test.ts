import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { button, DIMENSIONS, NINE_SAMPLES, mockModelServer } from "./harness";
import { review } from "./reviewHelpers";

test("a stale verdict is judged again with one key, once the judge's server has been given", async () => {
  const dimension_scores = Object.fromEntries(DIMENSIONS.map((name) => [name, 9]));
  const judge = await mockModelServer(() =>
    JSON.stringify({ dimension_scores, brief_reason: "Fresh." }),
  );
  const { app, sandbox, stored, shownSample } = await review(NINE_SAMPLES);
  const stale = () => expect.poll(() => app.texts({ css: ".run-row .badge", text: "stale" }));
  const relabel = async (typed: string) => {
    await app.type(`e${typed}`);
    await app.chord("Escape");
    await app.type("b");
  };

  await relabel("# ");
  writeFileSync(sandbox.path("prompt.txt"), "Label: __REFERENCE__\r\nOutput: __PREDICTION__\r\n");
  await app.fill("[name=url]", judge.url);
  await app.fill("[name=promptFile]", sandbox.path("prompt.txt"));
  await app.wait({ css: ".call-count", text: "2 stale" });
  expect(judge.seen).toEqual([]);
  await app.click(button("Try one sample"));
  await app.wait({ css: ".call-trial", text: "Fresh." });
  expect(stored("s1").runs.alpha?.stale).toBe(true);
  await app.click(button("Ask for 2"));
  await app.waitUntilGone("[role=dialog]");
  await stale().toEqual([]);

  await app.type("j");
  await shownSample().toBe("s2");
  await relabel("sudo ");
  await app.wait({ css: "[data-verdict=alpha]", text: "Fresh." });
  await stale().toEqual([]);
  expect(judge.seen).toHaveLength(5);
  expect(judge.seen[4]?.messages[0]?.content).toBe(
    "Label: sudo $ cargo build\nOutput: $ cargo build",
  );
  expect(stored("s2").runs.beta).toMatchObject({ dimension_scores, second_opinions: [] });
});

test("a job shows its progress, is cancelled, goes on, and retries a failure with other parameters", async () => {
  const model = await mockModelServer(({ max_tokens }) => {
    if (model.seen.length === 3) return new Promise<string>(() => undefined);
    return model.seen.length === 4 && max_tokens === 4096 ? 400 : "read";
  });
  const { app, stored } = await review(NINE_SAMPLES);
  const job = (text: string) => app.wait({ css: ".call-job", text });

  await app.go("runs");
  await app.click({ css: "header button", text: "Predict…" });
  await app.fill("[name=run]", "new");
  await app.fill("[name=url]", model.url);
  await app.fill("[name=model]", "m");
  await app.click("summary");
  await app.fill("[name=workers]", "1");
  await app.fill("[name=attempts]", "1");
  await app.click(button("Ask for 9"));
  await job("2 of 9 stored · 200 tokens in, 40 out");
  await expect.poll(() => model.seen.length).toBe(3);
  await app.click(button("Stop"));
  await app.click(button("Go on…"));
  await app.click(button("Ask for 7"));
  await job("400 turned away");

  await app.click(button("Retry with other parameters…"));
  await app.click("summary");
  await app.fill("[name=max_tokens]", "8000");
  await app.click(button("Ask for 1"));
  await expect.poll(() => stored("s3").runs.new?.request_parameters?.max_tokens).toBe(8000);
  expect(stored("s4").runs.new?.request_parameters?.max_tokens).toBe(4096);
});
