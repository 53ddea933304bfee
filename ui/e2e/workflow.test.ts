import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  button,
  DIMENSIONS,
  makeWorkspace,
  NINE_SAMPLES,
  Sandbox,
  writeBenchmark,
} from "./harness";
import type { AppWindow } from "./harness";

const [, SYMBOLS = ""] = DIMENSIONS;
const SUBMIT = "button[type=submit]";

function recordsIn(path: string): unknown[] {
  const lines = readFileSync(path, "utf8").trimEnd().split("\n");
  return lines.map((line): unknown => JSON.parse(line));
}

/** Each run's name, final score, change, and stale and overridden counts, best first. */
function standings(app: AppWindow) {
  const columns = ["final", "change", "stale", "overridden"].map((name) => `[data-column=${name}]`);
  return expect.poll(async () =>
    (await app.texts(`.ranking tbody :is(th, ${columns.join()})`)).join(" "),
  );
}

test("import, correct, override, rescore, restart and export", async () => {
  const sandbox = new Sandbox();
  const source = writeBenchmark(sandbox.path("set"), NINE_SAMPLES);
  const workspace = sandbox.path("reviewed.errata");
  let app = await sandbox.launch();

  await app.click(button("Import a benchmark"));
  await app.fill("[name=source]", source);
  await app.click({ css: SUBMIT, text: "Preview" });
  await expect.poll(() => app.texts(".figures > div")).toEqual(["Samples9", "Labelled9", "Runs2"]);
  await app.fill("[name=workspace]", workspace);
  await app.click({ css: SUBMIT, text: "Import" });
  await app.go("leaderboard");
  await app.click("[name=all-columns]");
  await standings(app).toBe("beta 95.32 – 0 0 alpha 87.81 – 0 0");

  await app.go("review");
  await app.fill("[aria-label=Label]", "return self.root");
  await app.chord("Escape");
  await app.click(`[data-run=alpha] [data-dimension=${SYMBOLS}]`);
  await app.type("9");
  await app.wait({ css: `[data-run=alpha] [data-dimension=${SYMBOLS}]`, text: "5→9" });

  // s1 now scores 100 × (0.76 + 0.24 × 0.9^1.35) = 96.82 at weight 0.15, and is usable.
  const rescored = "alpha 99.52 +11.71 1 1 beta 95.32 – 1 0";
  await app.go("leaderboard");
  await standings(app).toBe(rescored);

  await app.quit();
  app = await sandbox.launch();
  await app.click({ css: ".recent button", text: "reviewed.errata" });
  await expect.poll(() => app.texts("[aria-label=Label]")).toEqual(["return self.root"]);
  await app.go("leaderboard");
  await standings(app).toBe(rescored);

  const folder = sandbox.path("exported");
  await app.go("export");
  await app.fill("[name=folder]", folder);
  await app.chord("Enter");
  await app.wait({ css: "[data-state=written]", text: "Exported 9 samples" });
  expect(recordsIn(join(folder, "test.jsonl"))).toMatchObject(
    NINE_SAMPLES.map(({ id, label }) => ({
      messages: [{ role: "user" }, { content: id === "s1" ? "return self.root" : label }],
    })),
  );
  expect(recordsIn(join(folder, "runs/alpha/judge.jsonl"))[0]).toMatchObject({
    dimension_scores: { [SYMBOLS]: 9 },
    ned: 0,
  });
});

test("a broken line is named, and skipped only when asked", async () => {
  const sandbox = new Sandbox();
  const source = writeBenchmark(sandbox.path("set"), NINE_SAMPLES.slice(0, 2));
  appendFileSync(join(source, "manifest.jsonl"), "{not json}\n");
  const app = await sandbox.launch();

  await app.click(button("Import a benchmark"));
  await app.fill("[name=source]", source);
  await app.chord("Enter");
  await app.wait({ css: "[role=alert]", text: "manifest.jsonl:3" });
  await app.click("[name=skip-invalid]");
  await app.click({ css: SUBMIT, text: "Import" });
  await app.go("samples");
  await expect.poll(() => app.texts(".samples-id > button")).toEqual(["s1", "s2"]);
});

test("a folder with other content is written to only with consent", async () => {
  const sandbox = new Sandbox();
  const folder = sandbox.path("in use");
  mkdirSync(folder);
  writeFileSync(join(folder, "notes.txt"), "mine");
  const app = await sandbox.launch(makeWorkspace(sandbox, NINE_SAMPLES));

  await app.go("export");
  await app.fill("[name=folder]", folder);
  await app.wait({ css: ".callout", text: "holds 1 file that no export wrote" });
  expect(await app.texts(`${SUBMIT}:disabled`)).toEqual(["Export"]);
  await app.click("[name=overwrite]");
  await app.click(SUBMIT);
  await app.wait("[data-state=written]");
  expect(recordsIn(join(folder, "test.jsonl"))).toHaveLength(9);
  expect(readFileSync(join(folder, "notes.txt"), "utf8")).toBe("mine");
});
