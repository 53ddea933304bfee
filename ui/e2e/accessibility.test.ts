import { expect, test } from "vitest";
import { EVERY_ROUTE, walkRoute } from "./everyView";
import { Sandbox, violations } from "./harness";

test.for(EVERY_ROUTE)("axe-core finds nothing wrong, in either theme: %s", async (route) => {
  const sandbox = new Sandbox();
  const app = await sandbox.launch();
  await walkRoute(route, app, sandbox, async (view) => {
    expect.soft(await violations(app), view).toEqual([]);
  });
});

test("the check sees a button with no name, and text that is faint in one theme", async () => {
  const app = await new Sandbox().launch();
  await app.script(`document.querySelector("main > div").prepend(
    Object.assign(document.createElement("p"), { textContent: "Faint in the dark", style: "color: #333" }),
    document.createElement("button"))`);
  const found = (await violations(app)).map((line) => line.split(" | ", 2).join(" "));
  expect(found).toEqual(["light button-name", "dark color-contrast"]);
});
