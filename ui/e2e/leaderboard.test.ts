import { expect, test } from "vitest";
import { makeWorkspace, NINE_SAMPLES, Sandbox } from "./harness";
import { review } from "./reviewHelpers";

test("a cell opens the samples behind it, and the board follows the command line", async () => {
  const sandbox = new Sandbox();
  const workspace = makeWorkspace(sandbox, NINE_SAMPLES);
  const app = await sandbox.launch(workspace);
  const listed = () => app.texts(".samples-id > button");
  const usable = ".ranking [data-run=alpha] [data-column=usable] button";

  await app.go("leaderboard");
  await expect.poll(() => app.texts(".ranking .chart-row")).toHaveLength(2);
  expect(await app.texts(usable)).toEqual([]);
  await app.click("[name=all-columns]");
  await expect.poll(() => app.texts(usable)).toEqual(["88.9%"]);
  await app.click(usable);
  await expect.poll(listed).toEqual(["s1"]);

  await app.go("leaderboard");
  await app.wait(usable);
  sandbox.run(["edit", workspace], JSON.stringify({ sample: "s1", status: "rejected" }));
  await expect.poll(() => app.texts(usable)).toEqual(["100.0%"]);
  await app.click(".heat-map [data-run=alpha] [data-slice='difficulty:simple'] button");
  await expect.poll(listed).toEqual(["s2"]);
});

test("unjudged runs rank by the chosen metric, and a partial one only on the common samples", async () => {
  const sandbox = new Sandbox();
  const workspace = makeWorkspace(sandbox, [
    {
      id: "a",
      label: "abcd",
      runs: { full: { prediction: "abcx" }, part: { prediction: "abcd" } },
    },
    { id: "b", label: "efgh", runs: { full: { prediction: "efgx" } } },
  ]);
  const app = await sandbox.launch(workspace);
  const ranking = () => app.texts(".ranking tbody :is(th, td:nth-child(3))");

  await app.go("leaderboard");
  await app.click({ css: "[role=radio]", text: "Exact match" });
  await expect.poll(ranking).toEqual(["full", "0.0%", "partpartial", "100.0%"]);
  await app.click({ css: "[role=radio]", text: "NED" });
  await expect.poll(ranking).toEqual(["full", "0.2500", "partpartial", "0.0000"]);
  expect(await app.texts("td[data-column=rank]")).toEqual(["1", "–"]);
  await app.click("[name=all-columns]");
  expect(await app.texts("td[data-column=ned]")).toEqual(["0.2500", "0.5000"]);
  expect(await app.texts("td[data-column=cer]")).toEqual(["0.2500", "0.5000"]);
  await app.wait({ css: ".ranking-note", text: "covers 1 of 2 samples" });
  expect(await app.texts("td[data-column=coverage]")).toEqual(["2", "1/2"]);
  await app.click("[name=common]");
  await expect.poll(ranking).toEqual(["part", "0.0000", "full", "0.2500"]);
});

test("keys move between cells, and the board is found again as it was left", async () => {
  const sandbox = new Sandbox();
  const app = await sandbox.launch(makeWorkspace(sandbox, NINE_SAMPLES));
  const order = () => app.texts(".ranking tbody th");

  await app.go("leaderboard");
  await app.click({ css: ".ranking thead button", text: "Run" });
  await expect.poll(order).toEqual(["alpha", "beta"]);
  await app.type("jlj");
  expect(await app.focused()).toBe("95.32");
  await app.chord("Enter");
  await app.wait({ css: ".chip", text: "beta" });

  await app.chord("Ctrl+3");
  await expect.poll(() => app.focused()).toBe("95.32");
  expect(await order()).toEqual(["alpha", "beta"]);
  await app.chord("ArrowUp");
  expect(await app.focused()).toBe("87.81");
});

test("a text score counts only the samples with a label, and opens only those", async () => {
  const sandbox = new Sandbox();
  const runs = { only: { prediction: "abcx" } };
  const workspace = makeWorkspace(
    sandbox,
    ["a", "b"].map((id) => ({ id, label: "abcd", runs })),
  );
  sandbox.run(["edit", workspace], JSON.stringify({ sample: "b", label: null }));
  const app = await sandbox.launch(workspace);

  await app.go("leaderboard");
  await app.go("runs");
  await app.wait({ css: "td[data-column=score]", text: "NED 0.2500" });
  await app.go("leaderboard");
  await app.click("[name=all-columns]");
  await app.click({ css: "td[data-column=coverage] button", text: "1" });
  await expect.poll(() => app.texts(".samples-id > button")).toEqual(["a"]);
});

test("an interval opens a comparison of two runs, which leads to their samples", async () => {
  const { app, shownSample } = await review(NINE_SAMPLES);
  await app.go("leaderboard");
  await app.click("[data-run=alpha] [data-column=interval] button");
  await expect.poll(() => app.texts("[data-gap] td")).toContain("7.51");
  await app.click({ css: ".versus-samples button", text: "s1" });
  await shownSample().toBe("s1");
});
