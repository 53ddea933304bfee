import { expect, test } from "vitest";
import { button, makeWorkspace, menuItem, NINE_SAMPLES, Sandbox } from "./harness";

test("a category and a tag added to the scheme can be used at once", async () => {
  const sandbox = new Sandbox();
  const app = await sandbox.launch(makeWorkspace(sandbox, NINE_SAMPLES));

  await app.go("rules");
  await app.fill("[aria-label='New category'] [name=id]", "P10");
  await app.fill("[name=weight]", "0.1");
  await app.chord("Enter");
  await app.wait({ css: ".toast", text: "P10" });
  await app.fill("[aria-label='New error tag'] [name=id]", "smudged");
  await app.chord("Enter");
  await app.wait({ css: ".toast", text: "smudged" });

  await app.go("samples");
  await app.wait("[data-sample=s1] [data-column=category]");
  await app.type("c");
  await app.click(menuItem("P10"));
  await app.wait({ css: "[data-sample=s1] [data-column=category]", text: "P10" });
  await app.click("[aria-label='Labelling guide']");
  await app.click({ css: "[role=radio]", text: "Error tags" });
  await app.wait({ css: "[role=dialog]", text: "smudged" });
});

test("the palette runs a command, and language and theme outlast a restart", async () => {
  const sandbox = new Sandbox();
  let app = await sandbox.launch();

  await app.chord("Ctrl+k");
  await app.fill("[cmdk-input]", "settings");
  await app.wait({ css: "[cmdk-item][data-selected=true]", text: "Settings" });
  await app.chord("Enter");
  await app.click({ css: "[role=radio]", text: "Dark" });
  await app.click({ css: "[role=radio]", text: "简体中文" });
  await app.wait("[data-theme=dark][lang^=zh]");
  // A change shows before it is stored, and quitting leaves no time to store it.
  await app.until(`return window.__TAURI_INTERNALS__
    .invoke("call", { operation: "session", request: null })
    .then(({ preferences }) => preferences.language === "zh")`);

  await app.quit();
  app = await sandbox.launch();
  await app.wait("[data-theme=dark][lang^=zh]");
  await app.wait(button("导入"));
});

test("the guide scrolls from the keyboard", async () => {
  const sandbox = new Sandbox();
  const app = await sandbox.launch(makeWorkspace(sandbox, NINE_SAMPLES));
  await app.click("[aria-label='Labelling guide']");
  await app.wait(".dialog-body:focus");
  const pageDown = async () => {
    await app.chord("PageDown");
    return app.script<number>("return document.querySelector('.dialog-body').scrollTop");
  };
  await expect.poll(pageDown).toBeGreaterThan(0);
});

test("a tooltip follows the pointer from control to control, and goes when it leaves or a key is pressed", async () => {
  const sandbox = new Sandbox();
  const app = await sandbox.launch(makeWorkspace(sandbox, NINE_SAMPLES));
  const tooltips = () => app.texts("[role=tooltip]");
  await app.go("review");
  await app.wait(".workbench[data-sample=s1]");

  await app.hover("[aria-label=Settings]");
  await expect.poll(tooltips).toEqual([expect.stringContaining("Settings")]);
  await app.hover("[aria-label='Labelling guide']");
  await expect.poll(tooltips).toEqual([expect.stringContaining("Labelling guide")]);
  await app.hover(".image-frame");
  await expect.poll(tooltips).toEqual([]);

  await app.hover("[aria-label=Settings]");
  await app.wait("[role=tooltip]");
  await app.type("j");
  await expect.poll(tooltips).toEqual([]);
});
