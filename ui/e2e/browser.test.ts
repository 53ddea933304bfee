// `errata serve`, in Chromium.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import type { SampleView } from "../src/api/bindings";
import { makeWorkspace, NINE_SAMPLES, Sandbox, Served } from "./harness";
import { EDITOR } from "./reviewHelpers";

async function serve(make = (sandbox: Sandbox) => makeWorkspace(sandbox, NINE_SAMPLES)) {
  const sandbox = new Sandbox();
  const workspace = make(sandbox);
  const stored = (id: string) => sandbox.json<SampleView>("show", workspace, id);
  return { sandbox, workspace, stored, served: await Served.start(sandbox, workspace) };
}

function demo(name: string) {
  return (sandbox: Sandbox) => {
    const workspace = sandbox.path("demo.errata");
    sandbox.run(["import", workspace, resolve(import.meta.dirname, "../../data", name)]);
    return workspace;
  };
}

const twoPeople = (served: Served) =>
  Promise.all([served.visit(served.invite("first")), served.visit(served.invite("second"))]);
const go = (page: Page, address: string) => page.goto(new URL(`#/${address}`, page.url()).href);
const shownSample = (page: Page) => page.locator(".workbench").getAttribute("data-sample");
const label = (page: Page) => expect.poll(() => page.locator(EDITOR).first().textContent());

async function openSample(page: Page, id: string): Promise<void> {
  await go(page, `review?sample=${id}`);
  await page.waitForSelector(`.workbench[data-sample=${id}] ${EDITOR}`);
}

async function append(page: Page, text: string): Promise<void> {
  await page.locator(EDITOR).first().click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type(text);
}

test("two people correct, collide, lose the server and carry on", async () => {
  const { served, stored } = await serve();
  const [first, second] = await twoPeople(served);

  // Each sees the other, and what the other types.
  await openSample(first, "s1");
  await openSample(second, "s1");
  await first.getByText("second is here").first().waitFor();
  await append(first, " # one");
  await label(second).toBe("return se1f.root # one");
  await first.keyboard.press("Escape");
  await openSample(second, "s6");
  await append(second, " # two");
  await expect.poll(() => stored("s6").label).toBe("print('hi') # two");
  await second.keyboard.press("Escape");

  // Undo takes back one's own last change, though another person's is later.
  await first.keyboard.press("Control+z");
  await expect.poll(() => stored("s1").label).toBe("return se1f.root");
  expect(stored("s6").label).toBe("print('hi') # two");

  // With the server gone, both change one label from the same start.
  await openSample(first, "s8");
  await openSample(second, "s8");
  await served.kill();
  await append(first, "0");
  await append(second, "1");
  for (const page of [first, second]) {
    await page.waitForSelector("[data-connection=lost]");
    await page.waitForSelector("[data-save=failed]");
  }
  expect(stored("s8").label).toBe("x = 42");

  await served.restart();
  for (const page of [first, second]) {
    await page.waitForSelector("[data-save=saved]");
    await page.waitForSelector("[data-connection]", { state: "detached" });
    await expect
      .poll(async () => (await page.locator(".conflict-value").allTextContents()).sort())
      .toEqual(["x = 420", "x = 421"]);
  }
  const edits = stored("s8").history.filter((edit) => edit.field === "label");
  expect(edits.map((edit) => edit.author)).toEqual(expect.arrayContaining(["first", "second"]));

  await second.keyboard.press("Escape");
  await first.keyboard.press("Escape");
  await first.keyboard.type(">");
  await second.waitForSelector(".conflicts", { state: "detached" });
  await label(second).toContain(stored("s8").label);
  await second.keyboard.press("Control+Enter");
  await expect.poll(() => stored("s8").status).toBe("approved");
  await expect.poll(() => shownSample(second)).not.toBe("s8");
});

test("a save whose answer is lost is stored once, and typing goes on from it", async () => {
  const { served, stored } = await serve();
  const page = await served.visit(served.invite("first"));
  await openSample(page, "s8");
  await page.route("**/api/save_label?*", async (route) => {
    await route.fetch();
    await route.abort();
  });
  await append(page, "0");
  await page.waitForSelector("[data-save=failed]");
  await page.keyboard.type("7");
  await page.unrouteAll({ behavior: "wait" });
  await page.waitForSelector("[data-save=saved]");
  expect(stored("s8")).toMatchObject({ label: "x = 4207", conflicts: [] });
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+z");
  await label(page).toBe("x = 42");
});

test("on pages that have just loaded, crossing decisions conflict and an unseen label is not approved", async () => {
  const { served, stored } = await serve();
  const [first, second] = await twoPeople(served);
  /** Presses a key on the second page, and holds its request back until `meanwhile` has ended. */
  async function cross(id: string, key: string, meanwhile: () => Promise<void>) {
    await Promise.all([openSample(first, id), openSample(second, id)]);
    await second.reload();
    await second.waitForSelector(`.workbench[data-sample=${id}] ${EDITOR}`);
    await second.route("**/api/edit?*", (route) => meanwhile().then(() => route.continue()), {
      times: 1,
    });
    await second.keyboard.press(key);
  }
  await cross("s2", "r", async () => {
    await first.keyboard.press("Shift+R");
    await expect.poll(() => stored("s2").status).not.toBe("unreviewed");
  });
  await expect.poll(() => stored("s2").conflicts).toHaveLength(1);

  await cross("s8", "Control+Enter", async () => {
    await append(first, "0");
    await expect.poll(() => stored("s8").label).toBe("x = 420");
  });
  await second.getByText("first has just changed the label").first().waitFor();
  expect(stored("s8").status).toBe("unreviewed");
});

test("what is typed on the sheet of doubts outlasts the server", async () => {
  const { served, sandbox, workspace } = await serve(demo("demo"));
  const page = await served.visit(served.invite("first"));
  await go(page, "doubts");
  await page.waitForSelector(".doubt-row");
  await page.keyboard.press("e");
  await page.waitForSelector(".edit-in-place:focus");
  await served.kill();
  await page.keyboard.type("TYPED\n");
  await page.waitForSelector("[data-save=failed]");
  await served.restart();
  await page.waitForSelector("[data-save=saved]");
  expect(sandbox.run(["list", workspace, "--filter", "TYPED", "--json"])).toContain("s006");
});

test("someone whose region is removed while they type is told, and their keys do nothing", async () => {
  const { served, sandbox, workspace, stored } = await serve(demo("demo-pages"));
  const page = await served.visit(served.invite("first"));
  await go(page, "review?sample=exam");
  await page.locator(".region-row[data-kind=text]").first().click();
  await page.keyboard.press("e");
  await page.waitForSelector(".cm-content:focus");
  const region = stored("exam").regions.find(({ kind }) => kind === "text")?.id;
  sandbox.run(["edit", workspace], JSON.stringify({ sample: "exam", region, deleted: true }));
  await page.getByRole("dialog", { name: "removed this region" }).waitFor();
  await page.keyboard.type("a word r");
  await page.keyboard.press("Escape");
  await page.waitForSelector("[role=dialog]", { state: "detached" });
  expect(stored("exam").status).toBe("unreviewed");
});

test("a tab does not save under the name of a link that was opened in another", async () => {
  const { served, stored } = await serve();
  const link = served.invite("first");
  const page = await served.visit(link);
  await openSample(page, "s8");
  const other = await page.context().newPage();
  await other.goto(served.invite("second"));
  await other.waitForSelector(".top-bar");
  await append(page, "0");
  await page.waitForSelector("[data-connection=signed_out]");
  expect(stored("s8").label).toBe("x = 42");
  await other.goto(link);
  await page.waitForSelector("[data-save=saved]");
  expect(stored("s8").history[0]).toMatchObject({ field: "label", author: "first" });
});

test("people in one queue are dealt different samples", async () => {
  const { served, stored } = await serve();
  const pages = [];
  for (const name of ["first", "second"]) {
    const page = await served.visit(served.invite(name));
    await go(page, "review");
    await page.waitForSelector(`.workbench[data-sample] ${EDITOR}`);
    pages.push(page);
  }
  const [first, second] = pages as [Page, Page];
  await expect.poll(() => shownSample(second)).not.toBe(await shownSample(first));
  const approved = [];
  for (const page of [first, second, first, second, first, second]) {
    const id = (await shownSample(page)) ?? "";
    await page.keyboard.press("Control+Enter");
    await expect.poll(() => stored(id).status).toBe("approved");
    await expect.poll(() => shownSample(page)).not.toBe(id);
    approved.push(id);
  }
  expect(new Set(approved).size).toBe(6);
});

test("approving a screen of samples leads past the screen that someone else is on", async () => {
  const samples = Array.from({ length: 40 }, (_, n) => ({ id: `s${n}`, label: `line ${n}` }));
  const { served } = await serve((sandbox) => makeWorkspace(sandbox, samples));
  const [first, second] = await twoPeople(served);
  await go(first, "sheet");
  await first.waitForSelector(".sample-line[data-sample=s2][data-approvable]");
  const lines = await first.locator(".sample-line").count();
  await openSample(second, `s${lines}`);
  await first.locator(`.queue-pane [data-sample=s${lines}]`).getByTitle("second").waitFor();
  await first.keyboard.press("Control+Enter");
  await first.waitForSelector(`.sample-line[aria-current][data-sample=s${2 * lines}]`);
});

test("a page that was closed no longer holds its sample, even if its last request came late", async () => {
  const { served } = await serve();
  const [first, second] = await twoPeople(served);
  await openSample(first, "s1");
  const telling = second.waitForRequest(
    (request) =>
      request.url().includes("set_whereabouts") && request.postData()?.includes("s1") === true,
  );
  await openSample(second, "s1");
  const told = await telling;
  const mark = first.getByText("second is here").first();
  await mark.waitFor();
  await second.goto("about:blank");
  await mark.waitFor({ state: "detached" });
  await second.request.post(told.url(), { data: told.postData() ?? "" });
  await mark.waitFor();
  await mark.waitFor({ state: "detached" });
});

test("a link leaves the address bar, and ends when it is revoked", async () => {
  const { served } = await serve();
  const owner = await served.visit(served.ownersLink);
  expect(owner.url()).not.toContain("token");
  expect(await owner.evaluate("document.cookie")).toBe("");
  await go(owner, "team");
  await owner.fill("[name=guest]", "first");
  await owner.keyboard.press("Enter");
  const link = await owner.inputValue("[name=link]");

  const guest = await served.visit(link);
  await openSample(guest, "s2");
  await owner.getByText("On s2").waitFor();
  await owner.getByRole("button", { name: "Revoke" }).click();
  await guest.waitForSelector("[data-connection=signed_out]");
  await (await served.visit(link)).getByText("Open your link to sign in").waitFor();

  await owner.click(".workspace-name");
  await owner.getByRole("menuitem", { name: "Sign out" }).click();
  await owner.getByText("Open your link to sign in").waitFor();
});

test("reloading and Back keep the place, and an address leads to a filter", async () => {
  const { served } = await serve();
  const page = await served.visit(served.ownersLink);
  await go(page, "review");
  await page.waitForURL(/sample=s1/);
  await page.goBack();
  await page.waitForSelector("[data-screen=overview]");
  await openSample(page, "s3");
  await page.keyboard.press("j");
  await page.waitForURL(/sample=s4/);
  await page.reload();
  await page.waitForSelector(".workbench[data-sample=s4]");
  await page.goBack();
  await page.waitForSelector(".workbench[data-sample=s3]");
  await go(page, "review?sample=missing");
  await page.locator(".toast", { hasText: "missing" }).waitFor();
  await go(page, `samples?filter=${encodeURIComponent('{"difficulties":["simple"]}')}`);
  await expect.poll(() => page.locator("[data-screen=samples] [data-sample]").count()).toBe(2);
});

test("the owner picks a folder on the server, and downloads the export", async () => {
  const { served, sandbox } = await serve();
  const page = await served.visit(served.ownersLink);
  await go(page, "export");
  await page.fill("[name=folder]", sandbox.path());
  await page.getByRole("button", { name: "Folder…" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "config" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "errata" }).waitFor();
  await page.getByRole("dialog").getByLabel("Name").fill("导出");
  await page.getByRole("button", { name: "Choose" }).click();
  expect(await page.inputValue("[name=folder]")).toBe(sandbox.path("config", "导出"));
  await page.click("[data-screen=export] [type=submit]");
  const downloading = page.waitForEvent("download");
  await page.getByRole("main").getByRole("button", { name: "Download" }).click();
  const download = await downloading;
  expect(download.suggestedFilename()).toBe("导出.zip");
  expect(readFileSync(await download.path()).includes("导出/manifest.jsonl")).toBe(true);
});

test.for([
  ["reviewer", "demo", 10],
  ["curator", "demo-pages", 14],
  ["owner", "demo", 16],
] as const)("the role %s can use each screen that it is offered", async ([role, set, screens]) => {
  const { served } = await serve(demo(set));
  const page = await served.visit(
    role === "owner" ? served.ownersLink : served.invite("first", role),
  );
  const refused: string[] = [];
  page.on("response", (response) => response.status() === 403 && refused.push(response.url()));
  await page.keyboard.press("Control+k");
  await page.waitForSelector("[cmdk-item]");
  const commands = await page
    .locator("[cmdk-item]")
    .evaluateAll((items) => items.map((item) => item.dataset.value ?? ""));
  await page.keyboard.press("Escape");
  const offered = commands.flatMap((id) => /^go\.(\w+)$/.exec(id)?.[1] ?? []);
  expect(offered).toHaveLength(screens);
  for (const screen of offered) {
    await go(page, screen);
    await page.waitForSelector(`[data-screen=${screen}] > *`);
    await page.waitForSelector(".loading:visible", { state: "detached" });
    expect(await page.locator("[role=alert]:visible").allTextContents()).toEqual([]);
  }
  expect(refused).toEqual([]);
});
