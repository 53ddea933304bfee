import { expect, test } from "vitest";
import type { RunAudit } from "../src/api/bindings";
import { button, DIMENSIONS, menuItem, NINE_SAMPLES } from "./harness";
import { review } from "./reviewHelpers";

test("a blind audit is drawn, marked from the keyboard, and gives corrected scores", async () => {
  const { app, sandbox, workspace } = await review(NINE_SAMPLES);
  const left = (count: number) => app.wait({ css: ".blind [role=status]", text: `${count} to go` });
  await app.go("audit");
  await app.fill("[name=size]", "4");
  await app.chord("Enter");

  await left(8);
  await app.type("9");
  await app.chord("Enter");
  await app.wait({ css: ".toast", text: "every dimension" });
  await app.type("7t");
  await app.type("invented");
  await app.chord("Enter");
  await app.chord("Escape");
  await app.waitUntilGone("[role=dialog]");
  for (let waiting = 8; waiting > 0; waiting--) {
    await left(waiting);
    // Both runs are marked on one sample before either is named.
    const [shown] = await app.texts(waiting > 6 ? ".blind" : ".with-aside > section");
    expect(shown).not.toMatch(/alpha|beta|Marks for/);
    await app.chord("Shift+X");
    await app.chord("Enter");
  }
  await app.wait({ css: ".blind-reveal", text: "alpha" });
  await app.chord("Ctrl+z");
  await left(1);
  await app.chord("Enter");
  await app.click({ css: ".empty button", text: "Results" });

  const audit = sandbox.json<RunAudit>("audit", workspace, "beta");
  expect(audit).toMatchObject({ answered: 4, waiting: 0 });
  await expect
    .poll(() => app.texts("[data-run=beta] [data-column=corrected]"))
    .toEqual([audit.corrected_score?.estimate.toFixed(2)]);
  await app.wait({ css: "[data-part=agreement] th", text: "Invented text" });
  const counts = await app.texts(".confusion-grid tbody td");
  expect(counts.reduce((sum, count) => sum + Number(count), 0)).toBe(8);
});

test("marks typed without a pause land in order, and a half-marked image gives nothing away", async () => {
  const { app, sandbox, stored, workspace } = await review(NINE_SAMPLES);
  const enter = "\uE007";
  await app.go("audit");
  await app.fill("[name=size]", "2");
  await app.chord("Enter");
  await app.wait({ css: ".blind [role=status]", text: "4 to go" });
  await app.type(`123456${enter}`);
  await app.chord("Escape");
  await app.wait(button("Mark 3 blind"));
  expect((await app.texts("main")).join()).not.toMatch(/1\/2|Bias/);

  await app.type("m");
  await app.wait({ css: ".blind [role=status]", text: "3 to go" });
  await app.type(["234567", "345678", "456789", ""].join(enter));
  await app.wait(".blind-done");
  const given = sandbox
    .json<RunAudit>("audit", workspace, "alpha")
    .drawn.flatMap((id) => Object.values(stored(id).runs))
    .map((result) => DIMENSIONS.map((name) => result?.dimension_scores?.[name]).join(""));
  expect(given.toSorted()).toEqual(["123456", "234567", "345678", "456789"]);
});

test("the queue of doubtful verdicts turns to the run, says why, and ticks it off", async () => {
  const samples = structuredClone(NINE_SAMPLES);
  samples[4]!.runs!.beta!.marks = [10, 2, 10, 10, 10, 10];
  const { app, shownSample } = await review(samples);
  await app.type("q");
  await app.click(menuItem("Doubtful verdicts"));
  await shownSample().toBe("s5");
  await app.wait({ css: "[data-verdict=beta]", text: "an exact match, yet severe" });
  await app.wait("[data-run=beta][aria-current]");
  await app.type("lx");
  await app.wait({ css: "[data-sample=s5]", text: "No doubt left" });
});

test("a formula is typeset beside its prediction while it is marked blind", async () => {
  const runs = { alpha: { prediction: "\\frac{a}{c}", marks: [9, 7, 10, 9, 10, 9] } };
  const { app, editAs } = await review([{ id: "f", label: "\\frac{a}{b}", runs }]);
  editAs("curator", { sample: "f", kind: "formula" });
  await app.go("audit");
  await app.fill("[name=size]", "1");
  await app.chord("Enter");
  await expect.poll(() => app.texts(".blind-rendered .mathnormal")).toEqual(["b", "a", "c", "a"]);
});
