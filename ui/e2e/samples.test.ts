import { expect, test } from "vitest";
import { button, makeWorkspace, menuItem, NINE_SAMPLES, Sandbox } from "./harness";

async function openSamples() {
  const sandbox = new Sandbox();
  const workspace = makeWorkspace(sandbox, NINE_SAMPLES);
  const app = await sandbox.launch(workspace);
  await app.go("samples");
  await app.wait("[data-sample=s1] [data-column=label]");
  return {
    app,
    listed: () => app.texts(".samples-id > button"),
    stored: (id: string) => sandbox.json<{ label: string; status: string }>("show", workspace, id),
  };
}

test("two Chinese characters find their samples, which become a review queue", async () => {
  const { app, listed } = await openSamples();
  await app.fill("[role=searchbox]", "配置");
  await expect.poll(listed).toEqual(["s3", "s4"]);

  await app.click(button("Review these"));
  await expect.poll(() => app.texts("[aria-label=Label]")).toEqual(["错误：找不到配置文件"]);
  await app.type("j");
  await expect
    .poll(() => app.texts("[aria-label=Label] .cm-line"))
    .toEqual(["[配置]", "port = 80"]);
});

test("a bulk change is one gesture to undo and redo", async () => {
  const { app, stored } = await openSamples();
  const rejected = () => app.texts({ css: "[data-column=status]", text: "Excluded" });
  await app.type("jx");
  await app.chord("Shift+ArrowDown");
  await app.chord("Shift+ArrowDown");
  await app.type("s");
  await app.click(menuItem("Excluded"));
  await expect.poll(rejected).toHaveLength(3);
  expect(["s1", "s2", "s4", "s5"].map((id) => stored(id).status)).toEqual([
    "unreviewed",
    "rejected",
    "rejected",
    "unreviewed",
  ]);

  await app.chord("Ctrl+z");
  await expect.poll(rejected).toHaveLength(0);
  expect(stored("s3").status).toBe("unreviewed");

  await app.chord("Ctrl+Shift+z");
  await expect.poll(rejected).toHaveLength(3);
});

test("a label edited in place stays put until the editor is left, though it no longer matches", async () => {
  const { app, listed, stored } = await openSamples();
  await app.fill("[role=searchbox]", "x = 42");
  await expect.poll(listed).toEqual(["s8"]);
  await app.click("[data-sample=s8] [data-column=label]");
  await app.fill("[aria-label=Label]", "y\t= 4  ");
  await expect.poll(() => stored("s8").label).toBe("y\t= 4  ");
  await app.type("#");
  await expect.poll(() => stored("s8").label).toBe("y\t= 4  #");

  await app.chord("Escape");
  await app.click(button("Clear filters"));
  await expect.poll(() => app.texts("[data-sample=s8] [data-column=label]")).toEqual(["y\t= 4  #"]);
});

test("filters combine, a heading sorts, and a chip takes its filter away", async () => {
  const { app, listed } = await openSamples();
  const filterBy = async (facet: string, value: string) => {
    await app.click("[aria-label=Filter]");
    await app.click(menuItem(facet));
    await app.chord("ArrowRight");
    await app.click({ css: "[role=menuitemcheckbox]", text: value });
    await app.chord("Escape");
    await app.waitUntilGone("[role=menu]");
  };
  await filterBy("Difficulty", "Simple");
  await expect.poll(listed).toEqual(["s1", "s2"]);
  await app.click({ css: "[role=columnheader] button", text: "Label" });
  await expect.poll(listed).toEqual(["s2", "s1"]);
  await filterBy("Flag", "Differs from the label");
  await expect.poll(listed).toEqual(["s1"]);
  await filterBy("Run", "beta");
  await expect.poll(listed).toEqual([]);
  await app.click("[aria-label='Remove the filter Flag']");
  await expect.poll(listed).toEqual(["s2", "s1"]);
});

test("a label with more lines than its row says how many more", async () => {
  const sandbox = new Sandbox();
  const label = "1\n2\n3\n4\n5\n6\n";
  const app = await sandbox.launch(makeWorkspace(sandbox, [{ id: "long", label }]));
  await app.go("samples");
  await expect.poll(() => app.texts(".samples-more")).toEqual(["+2"]);
  await app.click({ css: "[role=radio]", text: "Large" });
  await app.waitUntilGone(".samples-more");
});
