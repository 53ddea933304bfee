import { createHash } from "node:crypto";
import {
  appendFileSync,
  copyFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { button, makeWorkspace, menuItem, NINE_SAMPLES, Sandbox, writeBenchmark } from "./harness";
import { bitmap } from "./harness/fixture";
import type { AppWindow, FixtureSample } from "./harness";

const RUNS = ["alpha", "beta", "gamma"];

/** Each run misreads a sample of its own, and all three read `self` where `s3` has a typo. */
const WITH_A_TYPO: FixtureSample[] = NINE_SAMPLES.map(({ id, label, category, difficulty }, at) => {
  const shown = id === "s3" ? "return self.root" : `${label.replace("se1f", "that")} # line ${at}`;
  const read = (run: string) => (RUNS.indexOf(run) === at - 5 ? `${shown}z` : shown);
  return {
    id,
    category,
    difficulty,
    label: shown.replace("self", "selt"),
    runs: Object.fromEntries(
      RUNS.map((run) => [run, { prediction: read(run), marks: [9, 9, 9, 9, 9, 9] }]),
    ),
  };
});

const gate = (id: string, state: string) => `[data-gate=${id}][data-state=${state}]`;
const action = (row: string, kind: string, id: string) =>
  `.${row}[data-kind=${kind}] [data-action=${id}]`;

async function answer(app: AppWindow, field: string, text: string): Promise<void> {
  await app.fill(`[name=${field}]`, text);
  await app.chord("Enter");
  await app.waitUntilGone("[role=dialog]");
}

test("from the suspects queue through accept, check and freeze to an exported release", async () => {
  const sandbox = new Sandbox();
  const source = writeBenchmark(sandbox.path("set"), WITH_A_TYPO);
  writeFileSync(join(source, "LICENSE"), "Free to use.\n");
  const workspace = sandbox.path("set.errata");
  sandbox.run(["import", workspace, source]);
  const app = await sandbox.launch(workspace);

  await app.go("review");
  await app.click({ css: ".select", text: "All samples" });
  await app.click(menuItem("Suspects"));
  await app.wait(".workbench[data-sample=s3] .doubt-note");
  await app.type("y");
  await app.wait({ css: "[aria-label=Label] .cm-line", text: "return self.root" });

  // The verdicts were given for the old label, so they block the freeze until they are confirmed.
  await app.go("release");
  await app.fill("[name=version]", "1.1");
  await app.fill("[name=dataset-id]", "nine");
  await app.fill("[name=note]", "One typo fewer");
  await app.wait({ css: gate("stale", "blocked"), text: "1 sample with stale verdicts" });
  expect(await app.texts(".freeze-form [type=submit]:disabled")).toEqual(["Freeze"]);
  await app.click(`${gate("stale", "blocked")} button`);
  await app.wait(".workbench[data-sample=s3] [data-run=gamma]");
  await app.chord("Shift+c");

  await app.go("release");
  await app.wait(gate("stale", "passed"));
  await app.click(button("Check the set"));
  await app.wait(gate("findings", "passed"));
  await app.click(".freeze-form [type=submit]");
  await app.wait({ css: "[data-version='1.1']", text: "One typo fewer" });
  await expect.poll(() => app.texts(".version [data-run]")).toHaveLength(3);
  await app.wait("[data-check=current]");

  // What comes after the freeze stays out of the release.
  sandbox.run(["edit", workspace], JSON.stringify({ sample: "s3", label: "later" }));
  await app.wait("[data-check=outdated]");
  const folder = sandbox.path("release");
  await app.click(".version [data-action=export]");
  await app.click("[name=by-slice]");
  await answer(app, "folder", folder);
  await app.wait({ css: "[data-state=written]", text: "Exported 9 samples" });

  const read = (path: string) => readFileSync(join(folder, path));
  const lines = (path: string) => read(path).toString().trimEnd().split("\n");
  expect(JSON.parse(lines("test.jsonl")[2] ?? "")).toMatchObject({
    messages: [{ role: "user" }, { content: "return self.root" }],
  });
  expect(JSON.parse(read("audit/freeze_summary.json").toString())).toMatchObject({
    dataset_id: "nine",
    content_version: "1.1",
    note: "One typo fewer",
    samples: 9,
  });
  const checksums = new Map(
    lines("audit/checksums.tsv")
      .slice(1)
      .map((line) => line.split("\t") as [string, string]),
  );
  expect([...checksums.keys()]).toEqual(
    expect.arrayContaining(["LICENSE", "test.jsonl", "images/medium/P03/s3.bmp"]),
  );
  for (const [path, sha256] of checksums) {
    expect(createHash("sha256").update(read(path)).digest("hex"), path).toBe(sha256);
  }
});

test("findings are relinked, accepted and waived, and outlast a trip to Review", async () => {
  const sandbox = new Sandbox();
  const workspace = makeWorkspace(sandbox, NINE_SAMPLES.slice(0, 4));
  const image = (id: string) => sandbox.path("set", "images", `${id}.bmp`);
  for (const folder of ["moved", "train"]) mkdirSync(sandbox.path(folder));
  renameSync(image("s1"), sandbox.path("moved", "renamed.bmp"));
  appendFileSync(image("s2"), "changed");
  for (const id of ["s3", "s4"]) copyFileSync(image(id), sandbox.path("train", `${id}.bmp`));
  const app = await sandbox.launch(workspace);

  // A freeze that is refused shows the findings that refused it.
  await app.go("release");
  await app.fill("[name=train]", sandbox.path("train"));
  await app.wait(gate("stale", "passed"));
  await answer(app, "version", "1.0");
  await app.wait({ css: gate("findings", "blocked"), text: "4 findings" });
  await app.script(`document.querySelector(".toast [aria-label=Close]")?.click()`);

  await app.click(action("finding-kind", "missing_image", "relink"));
  await answer(app, "images", sandbox.path("moved"));
  await app.wait({ css: gate("findings", "blocked"), text: "3 findings" });

  await app.click(action("finding", "changed_image", "accept"));
  await app.wait({ css: "[role=dialog]", text: "they become stale" });
  await app.click("[role=dialog] [type=submit]");
  await app.wait({ css: gate("findings", "blocked"), text: "2 findings" });
  await app.wait(gate("stale", "blocked"));

  await app.click(action("finding-kind", "train_overlap", "waive"));
  await answer(app, "reason", "Held out <since> May");
  await app.wait(gate("findings", "passed"));
  await app.click({ css: "[data-kind=train_overlap] .finding-sample", text: "s4" });
  await app.wait(".workbench[data-sample=s4]");
  await app.wait({ css: ".chip", text: "2 samples" });

  await app.go("release");
  await app.wait({ css: "[aria-current] .finding-waiver", text: "Held out <since> May" });
  await app.wait("[data-check=current]");
  await app.type("u");
  await app.wait({ css: gate("findings", "blocked"), text: "1 finding " });
  await app.click(button("Check again"));
  await app.wait(button("Check again"));
  await expect.poll(() => app.texts(".finding-waiver")).toHaveLength(1);
});

test("ids made from file names and one image with two labels do not block a freeze", async () => {
  const sandbox = new Sandbox();
  const workspace = sandbox.path("set.errata");
  for (const folder of ["one", "two"]) {
    mkdirSync(sandbox.path(folder));
    for (const twin of folder === "one" ? ["left", "right"] : []) {
      writeFileSync(sandbox.path(folder, `${twin}.bmp`), bitmap(1));
      writeFileSync(sandbox.path(folder, `${twin}.txt`), `read as ${twin}`);
    }
    writeFileSync(sandbox.path(folder, "1.bmp"), bitmap(folder.charCodeAt(0)));
    writeFileSync(sandbox.path(folder, "1.txt"), folder);
    sandbox.run(["import", workspace, sandbox.path(folder)]);
  }
  const app = await sandbox.launch(workspace);
  await app.go("release");
  await app.type("c");

  await app.wait({ css: ".finding[data-kind=different_labels]", text: "2 different labels" });
  expect(await app.texts(".finding-kind h3")).toEqual(["One image, different labels"]);
  await app.fill("[name=version]", "1.0");
  await app.chord("Enter");
  await expect.poll(() => sandbox.run(["versions", workspace])).toContain("1.0");
});
