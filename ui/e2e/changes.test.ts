import { expect, test } from "vitest";
import type { SampleView } from "../src/api/bindings";
import { button, DIMENSIONS, makeWorkspace, menuItem, NINE_SAMPLES, Sandbox } from "./harness";

const [, SYMBOLS = ""] = DIMENSIONS;

test("changes between versions are explained, narrowed and reverted", async () => {
  const sandbox = new Sandbox();
  const workspace = makeWorkspace(sandbox, NINE_SAMPLES);
  const edit = (author: string, reason: string, ...lines: object[]) =>
    sandbox.run(
      ["edit", workspace, "--author", author, "--reason", reason],
      lines.map((line) => JSON.stringify(line)).join("\n"),
    );
  const label = () => sandbox.json<SampleView>("show", workspace, "s1").label;
  edit("mei", "A digit for a letter", { sample: "s1", label: "return self.root" });
  edit("tom", "It read it right", {
    sample: "s1",
    run: "alpha",
    dimension_scores: { [SYMBOLS]: 9 },
  });
  edit("tom", "Seen", ...["alpha", "beta"].map((run) => ({ sample: "s1", run, confirm: true })));
  sandbox.run(["freeze", workspace, "1.1"]);
  edit("mei", "Later", { sample: "s8", label: "x = 43" });
  const app = await sandbox.launch(workspace);

  await app.go("release");
  await app.click(".version [data-action=changes]");
  await expect.poll(() => app.texts(".change :is(del, ins)")).toEqual(["1", "l"]);
  await app.wait({ css: ".change[data-kind=label] .change-why", text: "A digit for a letter" });
  await expect
    .poll(() => app.texts(".run-effects [data-run=alpha] > *"))
    .toEqual(["1 ↑1", "alpha", "87.81", "99.52", "+11.71"]);

  await app.click("[aria-label='Narrow by author']");
  await app.click(menuItem("mei"));
  await app.waitUntilGone("[role=menu], .change[data-kind=override]");
  await app.type("r");
  await app.wait({ css: ".change", text: "Nothing to revert" });
  expect(label()).toBe("return se1f.root");
  await app.chord("Ctrl+z");
  await app.wait(button("Revert"));
  expect(label()).toBe("return self.root");

  // Choosing them the wrong way round still puts the earlier version first.
  await app.click("[aria-label='Earlier version']");
  await app.click(menuItem("Current"));
  await expect.poll(() => app.texts(".version-select")).toEqual(["1.1", "Current"]);
  await app.click({ css: ".change .link", text: "s8" });
  await app.wait(".workbench[data-sample=s8]");

  await app.go("leaderboard");
  const finals = () => expect.poll(() => app.texts(".ranking tbody [data-column=final]"));
  await app.click("[aria-label=Version]");
  await app.click(menuItem("As imported"));
  await finals().toEqual(["95.32", "87.81"]);
  await app.click("[aria-label=Version]");
  await app.click(menuItem("1.1"));
  await finals().toEqual(["99.52", "95.32"]);
});

test("comparison rules move unjudged metrics and diffs, but hide no change to a label", async () => {
  const sandbox = new Sandbox();
  const workspace = makeWorkspace(sandbox, [
    { id: "s1", label: "Total [note 1]", runs: { alpha: { prediction: "total " } } },
  ]);
  sandbox.run(["edit", workspace], JSON.stringify({ sample: "s1", label: "TOTAL [note 1]" }));
  const app = await sandbox.launch(workspace);
  await app.go("rules");
  await app.click("[name=case]");
  await app.fill("[name=ignore]", "[*note*]");
  await app.go("review");
  await app.wait(".diff-hunk");
  await app.go("rules");
  await app.click(button("Apply rules"));
  await app.wait({ css: ".toast", text: "Applied" });
  await app.go("review");
  await app.wait({ css: ".diff-bar", text: "by the comparison rules" });

  await app.go("leaderboard");
  await app.wait({ css: ".rules-hint", text: "ignoring case, 1 pattern" });
  await app.wait({ css: ".ranking tbody [data-column=ned]", text: "0.0000" });
  // The bars must still fit in a small window.
  await app.resize(1000, 650);
  const overflowing = `return [...document.querySelectorAll(".top-bar, .toolbar")]
    .filter((bar) => bar.scrollWidth > innerWidth).length`;
  expect(await app.script(overflowing)).toBe(0);
  await app.go("changes");
  await expect.poll(() => app.texts("[data-kind=label] :is(del, ins)")).toEqual(["otal", "OTAL"]);
  await app.wait({ css: "[data-kind=settings]", text: "Comparisons now ignore case" });
});
