import { mkdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { waitUntilIdle } from "./everyView";
import { button, menuItem, Sandbox } from "./harness";
import type { AppWindow } from "./harness";

async function launch(sandbox: Sandbox, ...args: string[]): Promise<AppWindow> {
  mkdirSync(sandbox.path("config", "errata"), { recursive: true });
  const settings = { preferences: { author: "demo" } };
  writeFileSync(sandbox.path("config", "errata", "settings.json"), JSON.stringify(settings));
  const app = await sandbox.launch(...args);
  await app.resize(1280, 720);
  return app;
}

async function picture(app: AppWindow, name: string): Promise<void> {
  if (!process.env.UPDATE_TOUR) return;
  await app.waitUntilGone(".toast");
  await waitUntilIdle(app);
  await app.screenshot(resolve(import.meta.dirname, `../../docs/images/${name}.png`));
}

test("the demo goes as the tour says, from a wrong label to a release", async () => {
  const sandbox = new Sandbox();
  const app = await launch(sandbox, "demo");
  await app.wait(".overview-next[data-step=likelyErrors]");
  await picture(app, "overview");
  await app.chord("Ctrl+2");
  await app.wait({ css: ".workbench[data-sample=s001] .doubt-note", text: "3/4" });
  await app.type("q");
  await app.click(menuItem("Suspects"));
  await app.click({ css: "[data-queue=suspects] [role=option]", text: "s001" });
  await app.wait(".workbench[data-sample=s001] .doubt-note");
  await picture(app, "review");
  await app.type("y");
  await app.waitUntilGone({ css: "[aria-label=Label] .cm-line", text: "se1f" });
  await app.type("8");
  await app.wait({ css: ".run-mark", text: "10→8" });
  await app.type(";");
  await app.wait({ css: ".sheet-figures", text: "1 decided" });
  await app.until("return [...document.images].every((image) => image.complete)");
  await picture(app, "doubts");

  await app.chord("Ctrl+3");
  await app.wait({ css: "[data-run=tesseract] [data-column=change]", text: "+" });
  await picture(app, "leaderboard");

  await app.go("audit");
  await app.fill("[name=seed]", "1");
  await app.chord("Enter");
  await app.wait(".blind img");
  await picture(app, "audit");
  await app.chord("Escape");

  await app.go("release");
  await app.wait(button("Check the set"));
  await app.type("c");
  await app.wait("[data-gate=findings][data-state=passed]");
  await app.fill("[name=version]", "1.1");
  await app.chord("Enter");
  await app.wait(".version [data-run]");
  await picture(app, "release");
  await app.click(".version [data-action=export]");
  await app.fill("[name=folder]", sandbox.path("release"));
  await app.chord("Enter");
  await expect
    .poll(() => app.texts("[data-state=written]"))
    .toEqual([expect.stringContaining("45 samples")]);
});

test("the demo's pages open in Chinese and the dark theme, with a table as a grid", async () => {
  const app = await launch(new Sandbox(), "demo", "--pages");
  await app.go("review");
  await app.click({ css: "[data-queue] [role=option]", text: "report" });
  await app.chord("Ctrl+,");
  await app.click(button("Dark"));
  await app.click(button("中文"));
  await app.chord("Escape");
  await app.click(".workbench[data-sample=report] .region-row[data-kind=table]");
  await app.wait({ css: "td", text: "147" });
  expect(await app.texts(".place-tabs [aria-current]")).toEqual(["审核"]);
  await picture(app, "page");
});
