import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { button, mockModelServer, Sandbox } from "./harness";
import { RATED_SAMPLES, ratedWorkspace, truth } from "./harness/ratings";

test("ratings rank the judges, and an edited prompt is tried on the gold set and adopted", async () => {
  // The new judge is right, except on one sample.
  const server = await mockModelServer(({ messages }) => {
    const number = Number(/line (\d+)/.exec(String(messages[0]?.content))?.[1]);
    const mark = number === 4 ? 0 : truth(number);
    return JSON.stringify({ dimension_scores: { rating_0_10: mark }, brief_reason: "Looked." });
  });
  const sandbox = new Sandbox();
  const { workspace, table } = ratedWorkspace(sandbox);
  const app = await sandbox.launch(workspace);
  const ranked = () => expect.poll(() => app.texts(".judges-table tbody th"));

  await app.go("judges");
  await app.click(button("Add ratings…"));
  await app.fill("[name=ratings]", table);
  await app.wait({ css: ".ratings-columns [data-column=human_1]", text: "A person" });
  await app.click({ css: "[role=dialog] button[type=submit]", text: "Add" });
  await app.wait({ css: "[role=dialog]", text: "100 ratings added or changed" });
  await app.click({ css: ".dialog-footer button", text: "Close" });
  await ranked().toEqual(["judge primary", "Errata’s rules", "2 people, each against the others"]);

  await app.click(button("Try a judge or prompt…"));
  await app.fill("[name=url]", server.url);
  await app.fill("[name=model]", "new");
  await app.click(button("Edit"));
  await app.fill("[name=promptText]", "Be strict. __REFERENCE__ / __PREDICTION__");
  await app.fill("[name=promptVersion]", "strict");
  await app.click(button("Ask for 30"));
  await app.wait({ css: ".judge-change", text: "3,600 tokens on these verdicts" });
  expect(server.seen).toHaveLength(30);
  const prompts = server.seen.map(({ messages }) => messages[0]?.content);
  expect(prompts).toContain("Be strict. line 0 / line 0?");
  expect((await app.texts(".judges-table tbody th"))[0]).toBe("new · strict");
  expect(await app.texts("[data-changed=broken] tbody tr > *")).toEqual([
    "s4",
    "60",
    "60",
    "0",
    "Looked.",
  ]);
  const fixed = await app.texts(".judge-parts tbody td:nth-child(3)");
  expect(fixed.map(Number).reduce((sum, count) => sum + count)).toBe(10);
  expect(await app.texts("[data-changed=fixed] tbody th")).toHaveLength(Number(fixed[0]));

  await app.chord("Escape");
  await app.click(button("Adopt"));
  await app.click(button(`Ask for ${RATED_SAMPLES - 30}`));
  await ranked().toContain("new · strict primary");
  expect(server.seen).toHaveLength(RATED_SAMPLES);

  await app.chord("Escape");
  await app.click(button("Export…"));
  await app.fill("[name=folder]", sandbox.path("gold"));
  await app.click(button("Write"));
  await expect.poll(() => existsSync(sandbox.path("gold/train.jsonl"))).toBe(true);
});

test("a formula's rating shows in Review, where a key overrides it", async () => {
  const sandbox = new Sandbox();
  const { workspace, table } = ratedWorkspace(sandbox, "--kind", "formula");
  sandbox.run(["add-ratings", workspace, table]);
  const app = await sandbox.launch(workspace, "--sample", "s1");
  const score = () => expect.poll(() => app.texts(".judged-verdict [data-column=score]"));
  await score().toEqual(["70.0"]);
  await app.type("3");
  await score().toEqual(["30.0"]);
});
