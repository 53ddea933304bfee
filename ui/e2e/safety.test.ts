import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { SampleView } from "../src/api/bindings";
import { button, makeWorkspace, menuItem, Sandbox, violations } from "./harness";
import { EDITOR, openWorkspace, review } from "./reviewHelpers";

const FIXTURES = join(import.meta.dirname, "../../src-tauri/crates/core/tests/fixtures");

const labelIn = (sandbox: Sandbox, workspace: string) =>
  sandbox.json<SampleView>("show", workspace, "a").label;

test("a backup holds what was just typed, and replaces no file", async () => {
  const { app, sandbox, workspace } = await review([{ id: "a", label: "" }]);
  await app.type("etyped");
  await app.click(".workspace-name");
  await app.click(menuItem("Back up"));

  await app.fill("[name=destination]", workspace);
  await app.click(button("Back up"));
  await app.wait({ css: "[role=alert]", text: "a file of this name is there" });
  expect(await violations(app)).toEqual([]);
  await app.fill("[name=destination]", sandbox.path("copies/"));
  await app.click(button("Back up"));
  await app.wait({ css: ".toast", text: sandbox.path("copies", "set.") });

  const copies = readdirSync(sandbox.path("copies"));
  expect(copies.map((name) => labelIn(sandbox, sandbox.path("copies", name)))).toEqual(["typed"]);
});

test("restoring a backup shows its labels, and keeps what it replaced", async () => {
  const { app, sandbox, workspace } = await review([{ id: "a", label: "" }]);
  sandbox.json("backup", workspace, sandbox.path("monday.errata"));
  await app.type("etuesday");
  await app.click(".workspace-name");
  await app.click(menuItem("Restore a backup"));

  await app.fill("[name=backup]", sandbox.path("missing.errata"));
  await app.click(button("Restore"));
  await app.wait({ css: "[role=alert]", text: "missing.errata" });
  expect(await violations(app)).toEqual([]);
  await app.fill("[name=backup]", sandbox.path("monday.errata"));
  await app.click(button("Restore"));
  await app.wait({ css: ".toast", text: "set.before-restore.errata" });

  await app.go("review");
  await expect.poll(async () => app.texts(EDITOR)).toEqual(["The label is empty"]);
  expect(labelIn(sandbox, sandbox.path("set.before-restore.errata"))).toBe("tuesday");
});

test("a save that fails says so and keeps the text, and what is shown as saved outlives a kill", async () => {
  const sandbox = new Sandbox();
  const workspace = makeWorkspace(sandbox, [{ id: "a", label: "" }]);
  const { app, pid } = await sandbox.launchProcess(workspace);
  const allowFilesOf = (size: string) => execFileSync("prlimit", [`-p${pid}`, `--fsize=${size}:`]);
  await app.go("review");
  await app.wait(EDITOR);

  allowFilesOf("0");
  await app.type("ekept");
  await app.wait("[data-save=failed]");
  await app.wait({ css: "[role=alert]", text: "free space" });
  await app.chord("Ctrl+3");
  await app.wait({ css: "[role=alert]", text: "still in the editor" });
  expect([await app.texts(EDITOR), labelIn(sandbox, workspace)]).toEqual([["kept"], ""]);

  allowFilesOf("unlimited");
  await app.wait("[data-save=saved]");
  process.kill(pid, "SIGKILL");
  expect(labelIn(sandbox, workspace)).toBe("kept");
});

test("a damaged workspace is reported on the start screen, and left as it is", async () => {
  const sandbox = new Sandbox();
  const workspace = makeWorkspace(sandbox, [{ id: "a", label: "" }]);
  truncateSync(workspace, 10_000);
  const before = readFileSync(workspace);

  const app = await sandbox.launch(workspace);

  await app.wait({ css: "[data-screen=start] [role=alert]", text: "the workspace is damaged" });
  expect(readFileSync(workspace).equals(before)).toBe(true);
});

test("opening a workspace of an earlier format says where its backup is", async () => {
  const sandbox = new Sandbox();
  copyFileSync(join(FIXTURES, "format-1.errata"), sandbox.path("old.errata"));

  const { app } = await openWorkspace(sandbox, sandbox.path("old.errata"));

  await app.wait({ css: ".opening-notice", text: sandbox.path("old.format-1.errata") });
  expect(await violations(app)).toEqual([]);
  await app.click(".opening-notice button");
  await app.waitUntilGone(".opening-notice");
});
