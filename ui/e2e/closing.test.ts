// Quitting, reloading and a crash of the web process, none of which may lose typing.

import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import type { SampleView } from "../src/api/bindings";
import { button, makeWorkspace, Sandbox } from "./harness";
import { EDITOR } from "./reviewHelpers";

async function launch() {
  const sandbox = new Sandbox();
  const samples = ["a", "b"].map((id) => ({ id, label: "" }));
  const workspace = makeWorkspace(sandbox, samples);
  const { app, pid } = await sandbox.launchProcess(workspace);
  await app.go("review");
  await app.wait(EDITOR);
  const label = (id: string) => sandbox.json<SampleView>("show", workspace, id).label;
  return { app, pid, label };
}

const processes = () =>
  execFileSync("ps", ["-e", "-o", "pid=,ppid=,stat=,comm="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => state && !state.startsWith("Z"));

const isRunning = (pid: number) => processes().some(([id]) => Number(id) === pid);

const webProcessOf = (pid: number) =>
  processes()
    .filter(([, parent, , name]) => Number(parent) === pid && name?.startsWith("WebKitWebP"))
    .map(([id]) => Number(id))[0];

test("quitting by key saves what was just typed", async () => {
  const { app, pid, label } = await launch();
  await app.type("etyped");
  // The window may be gone before the driver answers.
  await app.chord("Ctrl+q").catch(() => undefined);
  await expect.poll(() => isRunning(pid)).toBe(false);
  expect(label("a")).toBe("typed");
});

test("no key or menu quits or reloads while typing cannot be saved", async () => {
  const { app, pid } = await launch();
  execFileSync("prlimit", [`-p${pid}`, "--fsize=0:"]);
  await app.type("ekept");
  await app.wait("[data-save=failed]");

  // WebKitGTK has no key for reloading, so this checks that the events would be cancelled in a
  // webview that has one.
  const allowed = await app.script(`return [
    new KeyboardEvent("keydown", { key: "F5", cancelable: true }),
    new KeyboardEvent("keydown", { key: "F5", shiftKey: true, cancelable: true }),
    new KeyboardEvent("keydown", { key: "r", ctrlKey: true, cancelable: true }),
    new KeyboardEvent("keydown", { key: "R", keyCode: 82, ctrlKey: true, shiftKey: true, cancelable: true }),
    new MouseEvent("contextmenu", { cancelable: true }),
  ].map((event) => document.body.dispatchEvent(event))`);
  expect(allowed).toEqual([false, false, false, false, false]);

  await app.chord("Ctrl+q");
  await app.wait(button("Close anyway"));
  expect(await app.texts(EDITOR)).toEqual(["kept"]);
});

test("a crashed web process is replaced", async () => {
  const { pid } = await launch();
  const crashed = webProcessOf(pid);
  if (!crashed) throw new Error("The window has no web process");
  process.kill(crashed, "SIGKILL");
  // The driver's session ends with it, so the new page cannot be looked at. Only a reload starts another process.
  await expect.poll(() => webProcessOf(pid) ?? crashed).not.toBe(crashed);
});
