// Routes that lead a window through every screen, tool and dialog, for tests that check each view.

import { appendFileSync, copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { bitmap, makeWorkspace, NINE_SAMPLES, mockModelServer } from "./harness";
import { DIMENSIONS } from "./harness/fixture";
import { ratedWorkspace } from "./harness/ratings";
import type { AppWindow, Sandbox, Target } from "./harness";

/** Called at each view once it has loaded. */
export type Visit = (name: string) => Promise<void>;

const DATA = resolve(import.meta.dirname, "../../data");

// Calls reach core through `fetch`. A view has loaded once none has been under way, but for the pulse, for a while.
const IS_IDLE = `
  if (!window.calls) {
    window.calls = 0;
    const send = fetch;
    window.fetch = (url, options) => {
      const weight = String(options?.body).includes('"pulse"') ? 0 : 1;
      window.calls += weight;
      return send(url, options).finally(() => (window.calls -= weight));
    };
  }
  const isBusy = () => window.calls > 0 || document.querySelector(".loading, .progress[data-state=indeterminate]");
  const frame = () => new Promise(requestAnimationFrame);
  return (async () => {
    for (let quiet = 0; quiet < 4; quiet++) {
      await frame();
      if (isBusy()) return false;
    }
    return true;
  })();`;

export const waitUntilIdle = (app: AppWindow) => app.until(IS_IDLE);

/** Leads a window through its views by keys and selectors alone, so that it works in either language. */
class Walk {
  constructor(
    readonly app: AppWindow,
    private readonly visit: Visit,
  ) {}

  async see(name: string, shown: string): Promise<void> {
    await this.app.wait(shown);
    await waitUntilIdle(this.app);
    await this.visit(name);
  }

  async command(id: string): Promise<void> {
    await this.app.chord("Ctrl+k");
    await this.app.click(`[cmdk-item][data-value="${id}"]`);
    await this.app.waitUntilGone(".palette");
  }

  async screen(screen: string, name = screen, shown = ""): Promise<void> {
    await this.command(`go.${screen}`);
    await this.see(name, `[data-screen=${screen}] ${shown}`);
  }

  /** Looks at the dialog or menu that has been asked for, and closes it. */
  async overlay(name: string, shown = "[role=dialog]"): Promise<void> {
    await this.see(name, shown);
    await this.app.chord("Escape");
    await this.app.waitUntilGone(shown);
  }

  async dialogs(...commands: string[]): Promise<void> {
    for (const id of commands) {
      await this.command(id);
      await this.overlay(`dialog ${id}`);
    }
  }

  async openOverlay(trigger: Target, name: string, shown?: string): Promise<void> {
    await this.app.click(trigger);
    await this.overlay(name, shown);
  }

  async tools(screen: string): Promise<void> {
    await this.command(`go.${screen}`);
    await this.app.wait(`[data-screen=${screen}] .tool-list`);
    for (const at of (await this.app.texts(".tool-list > button")).keys()) {
      const tool = `.tool-list > button:nth-child(${at + 1})`;
      await this.app.click(tool);
      await this.see(`${screen} ${at + 1}`, `${tool}[aria-current]`);
    }
  }

  async open(workspace: string): Promise<void> {
    await this.app.chord("Ctrl+o");
    await this.app.fill("[role=dialog] input", workspace);
    await this.app.chord("Enter");
    await this.app.waitUntilGone("[role=dialog]");
    await this.app.wait(`.workspace-name[title="${workspace}"]`);
  }
}

function imported(sandbox: Sandbox, name: string, ...source: string[]): string {
  const workspace = sandbox.path(`${name}.errata`);
  sandbox.run(["import", workspace, ...source]);
  return workspace;
}

function edit(sandbox: Sandbox, workspace: string, author: string, line: object): void {
  sandbox.run(["edit", workspace, "--author", author], JSON.stringify(line));
}

async function start(walk: Walk, sandbox: Sandbox): Promise<void> {
  const { app } = walk;
  const submit = async (command: string, path: string) => {
    await walk.command(command);
    await app.fill("[role=dialog] input", path);
    await app.chord("Enter");
  };
  await walk.see("start", "[data-screen=start]");
  await app.chord("Ctrl+k");
  await walk.overlay("palette");
  await walk.openOverlay(".start-aside button", "dialog restore");
  await walk.openOverlay(".start-aside button:last-child", "dialog afresh");
  await submit("open", sandbox.path("missing.errata"));
  await walk.overlay("dialog open", ".dialog:has([role=alert])");
  await submit("import", `${DATA}/demo`);
  await walk.overlay("dialog import", ".dialog:has(.figures)");
  writeFileSync(sandbox.path("rows.csv"), "Ground Truth,Engine\nfirst,f1rst\n");
  await submit("import", sandbox.path("rows.csv"));
  await walk.overlay("dialog table", ".dialog:has(.mapping [role=status])");
}

async function screenshots(walk: Walk, sandbox: Sandbox): Promise<void> {
  const { app } = walk;
  const workspace = imported(sandbox, "demo", `${DATA}/demo`);
  edit(sandbox, workspace, "first", { sample: "s002", note: "blurred", status: "approved" });
  edit(sandbox, workspace, "first", { sample: "s005", label: "cut short" });
  await walk.open(workspace);
  await walk.see("overview", ".overview-next button");
  await walk.screen("rules");
  await walk.screen("review", "review", ".workbench[data-sample] .cm-content");
  await app.type("s");
  await app.type("q");
  await walk.overlay("review details and queues", "[role=menu]");
  await app.type("t");
  await walk.overlay("review tags");
  await walk.openOverlay(".run-row[aria-current] .run-mark", "review mark");
  await walk.dialogs("review.rendering", "shortcuts", "guide", "settings", "add-run", "report");
  await walk.dialogs("predict", "judge", "describe", "self_check");
  await app.type(";");
  await walk.see("sheet of doubts", ".doubt-row");
  await walk.dialogs("sheet.characters");
  await app.chord("Shift+g");
  await walk.see("sheet of samples", ".sample-line");
  await app.chord("Shift+g");
  await walk.screen("samples", "samples", "[data-sample]");
  await app.type("xf");
  await walk.see("samples selected and filters", "[role=menu]");
  await walk.openOverlay("[role=menuitem]:not([aria-haspopup])", "dialog score range");
  await walk.screen("leaderboard", "leaderboard", "[data-run] [data-column=interval] button");
  await walk.openOverlay("[data-run] [data-column=interval] button", "dialog head to head");
  await walk.screen("runs");
  await walk.openOverlay(".runs-actions > :nth-last-child(2)", "dialog run");
  await walk.tools("curate");
  await walk.screen("changes");
  await walk.screen("export");
  await walk.tools("engine");
}

/** The screens that have more to show after a merge, a check or an audit. */
async function teamwork(walk: Walk, sandbox: Sandbox): Promise<void> {
  const { app } = walk;
  const workspace = makeWorkspace(sandbox, NINE_SAMPLES);
  const copy = sandbox.path("copy.errata");
  sandbox.run(["freeze", workspace, "1.0"]);
  copyFileSync(workspace, copy);
  edit(sandbox, workspace, "first", {
    sample: "s1",
    label: "return self.root",
    status: "approved",
  });
  edit(sandbox, copy, "second", { sample: "s1", label: "return se1f.roots", status: "approved" });
  sandbox.run(["merge", workspace, copy]);
  const { drawn } = sandbox.json<{ drawn: string[] }>("audit", workspace, "beta", "--draw", "6");
  const marks = Object.fromEntries(DIMENSIONS.map((dimension) => [dimension, 8]));
  for (const sample of drawn.slice(0, -1)) {
    edit(sandbox, workspace, "first", { sample, run: "beta", dimension_scores: marks });
  }
  await walk.open(workspace);
  await walk.screen("review", "review conflict", ".conflicts");
  await walk.screen("team");
  for (const name of ["shares", "patch", "merge"]) {
    await walk.openOverlay(`button[name=${name}]`, `dialog ${name}`);
  }
  appendFileSync(sandbox.path("set/images/s2.bmp"), "changed");
  await walk.screen("release");
  await app.type("c");
  await walk.see("release checked", ".cursor-list");
  for (const action of ["relink", "accept", "waive"]) {
    await walk.openOverlay(`[data-action=${action}]`, `dialog ${action}`);
  }
  await walk.screen("audit", "audit", "[data-column=corrected]");
  await app.type("m");
  await walk.see("audit blind", ".blind");
}

async function job(walk: Walk, sandbox: Sandbox): Promise<void> {
  const { app } = walk;
  const model = await mockModelServer(() => (model.seen.length === 1 ? 400 : "read"));
  await walk.open(makeWorkspace(sandbox, NINE_SAMPLES));
  await walk.command("predict");
  await app.fill("[name=run]", "new");
  await app.fill("[name=url]", model.url);
  await app.fill("[name=model]", "m");
  await app.click("summary");
  await app.fill("[name=attempts]", "1");
  await walk.see("dialog parameters", ".call-count");
  await app.click(".dialog-footer .button-primary");
  await walk.overlay("job", ".call-job[data-state=finished]");
  await app.chord("Ctrl+z");
  await walk.see("dialog undo", ".dialog");
  await app.click(".dialog-footer .button-primary");
  await walk.see("toast", ".toast");
  await walk.command("close");
  await walk.see("start with recent", ".recent");
}

async function pages(walk: Walk, sandbox: Sandbox): Promise<void> {
  await walk.open(imported(sandbox, "pages", `${DATA}/demo-pages`));
  await walk.screen("review", "page", ".page-findings");
  for (const kind of ["text", "table", "formula"]) {
    await walk.app.click(`.region-row[data-kind=${kind}]`);
    await walk.see(`page ${kind}`, `.region-row[data-kind=${kind}][aria-current]`);
  }
  await walk.dialogs("review.regionAttributes");
  await walk.screen("leaderboard", "page leaderboard", "table");
}

async function judges(walk: Walk, sandbox: Sandbox): Promise<void> {
  const { workspace, table } = ratedWorkspace(sandbox);
  await walk.open(workspace);
  await walk.screen("judges", "no gold set");
  await walk.command("add-ratings");
  await walk.app.fill("[name=ratings]", table);
  await walk.see("dialog ratings", ".ratings-columns");
  await walk.app.click(".dialog-footer .button-primary");
  await walk.app.waitUntilGone(".ratings-columns");
  await walk.overlay("dialog ratings added");
  await walk.app.click(".judges-table tbody tr:nth-child(2) button");
  await walk.see("judges", ".judge-changed");
  await walk.openOverlay(".judges-page header .button:nth-of-type(2)", "dialog gold export");
  await walk.openOverlay(".judges-page header .button-primary", "dialog gold trial");
}

/** Images with no labels and no runs, which leave most screens empty. */
async function unlabelled(walk: Walk, sandbox: Sandbox): Promise<void> {
  mkdirSync(sandbox.path("scans"));
  writeFileSync(sandbox.path("scans", "one.bmp"), bitmap(230, 400, 500));
  await walk.open(imported(sandbox, "scans", sandbox.path("scans")));
  await walk.see("unlabelled overview", ".overview-next button");
  await walk.screen("review", "unlabelled review", ".workbench[data-sample]");
  await walk.dialogs("read", "draft");
  for (const screen of ["leaderboard", "changes", "audit", "team"]) {
    await walk.screen(screen, `unlabelled ${screen}`);
  }
  await walk.open(imported(sandbox, "scanned pages", sandbox.path("scans"), "--kind", "page"));
  await walk.screen("review", "unlabelled page", ".workbench[data-sample]");
}

const ROUTES = { start, screenshots, teamwork, job, pages, judges, unlabelled };
export type Route = keyof typeof ROUTES;

/** Between them, the routes pass every screen and tool, and the dialogs. Each begins on the start screen. */
export const EVERY_ROUTE = Object.keys(ROUTES) as Route[];

export function walkRoute(
  route: Route,
  app: AppWindow,
  sandbox: Sandbox,
  visit: Visit,
): Promise<void> {
  return ROUTES[route](new Walk(app, visit), sandbox);
}
