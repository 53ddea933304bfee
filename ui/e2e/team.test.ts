import { copyFileSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { button, makeWorkspace, Sandbox } from "./harness";
import { openWorkspace } from "./reviewHelpers";

const LABEL = "def f(se1f): return O";
const SAMPLES = ["a", "b"].map((id) => ({ id, label: LABEL }));

function edit(sandbox: Sandbox, workspace: string, author: string, lines: object[]) {
  const input = lines.map((line) => JSON.stringify(line)).join("\n");
  sandbox.run(["edit", workspace, "--author", author], input);
}

test("conflicts are settled by key, and neither typing nor approving loses a side", async () => {
  const sandbox = new Sandbox();
  const workspace = makeWorkspace(sandbox, SAMPLES);
  const copy = sandbox.path("copy.errata");
  copyFileSync(workspace, copy);
  edit(sandbox, workspace, "first", [
    { sample: "a", label: "def f(self): return O" },
    { sample: "b", note: "blurred" },
  ]);
  edit(sandbox, copy, "second", [
    { sample: "a", label: "def f(se1f): return 0" },
    { sample: "b", note: "cut off" },
  ]);
  sandbox.run(["merge", workspace, copy]);
  const { app, stored, storedLabel, shownSample } = await openWorkspace(sandbox, workspace);

  await app.click(button("2 conflicts"));
  await app.wait('[data-offer="merge"] button');
  await app.chord("Ctrl+Enter");
  await app.wait({ css: "body", text: "Settle it before approving" });
  await app.chord("Shift+b");
  await storedLabel("a").toBe("def f(self): return 0");
  expect(stored("a")).toMatchObject({ status: "unreviewed", conflicts: [] });

  await shownSample().toBe("b");
  const typedOver = stored("b").note;
  await app.chord("Shift+n");
  await app.wait("textarea:focus");
  await app.chord("Ctrl+a");
  await app.insert("both");
  await expect
    .poll(async () => (await app.texts(".conflict-value")).sort())
    .toEqual([typedOver === "blurred" ? "cut off" : "blurred", "both"].sort());
  await app.chord("Escape");
  await app.type(">");
  await app.waitUntilGone(".conflicts");
  expect(stored("b").note).toBe("both");
});

test("shares are cut and merged, and the samples where people differ can be opened", async () => {
  const sandbox = new Sandbox();
  const { app, shownSample } = await openWorkspace(sandbox, makeWorkspace(sandbox, SAMPLES));
  const submit = (action: string) => app.click({ css: "[type=submit]", text: action });

  await app.go("team");
  await app.click("button[name=shares]");
  await app.fill("input[name=names]", "first, second");
  await app.fill("input[name=folder]", sandbox.path("shares"));
  await app.fill("input[name=overlap]", "100");
  await submit("Preview");
  await app.wait({ css: "[role=dialog]", text: "2 given to two people" });
  await submit("Divide");
  await app.waitUntilGone("[role=dialog]");

  for (const name of ["first", "second"]) {
    const file = readdirSync(sandbox.path("shares")).find((it) => it.includes(name)) ?? "";
    const share = sandbox.path("shares", file);
    edit(sandbox, share, name, [
      { sample: "a", status: "approved" },
      { sample: "b", label: name, status: "approved" },
    ]);
    await app.click("button[name=merge]");
    await app.fill("input[name=path]", share);
    await submit("Preview");
    await submit("Merge");
    await app.waitUntilGone("[role=dialog]");
    await app.wait({ css: `[data-annotator=${name}]`, text: "2 of 2" });
  }

  await app.wait({ css: ".callout", text: "1 sample has a conflict" });
  await app.click({ css: ".team-pair button", text: "Review 1" });
  await shownSample().toBe("b");
  await app.wait(".conflicts");
});
