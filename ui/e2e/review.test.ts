import { mkdirSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { button, DIMENSIONS, Sandbox, type FixtureSample } from "./harness";
import { copyImage, openWorkspace, review } from "./reviewHelpers";

const [COVERAGE = "", SYMBOLS = ""] = DIMENSIONS;
const MARKS = [9, 7, 10, 9, 10, 9];

const SAMPLE: FixtureSample = {
  id: "a",
  label: "return se1f\r\n\tpass\r\nexit(O)",
  runs: {
    judged: {
      prediction: "return self\n\tpass\nexit(0)",
      marks: MARKS,
      tags: ["wrong_code_symbol"],
    },
    unjudged: { prediction: "nothing" },
  },
};

test("a hunk is taken alone, undone, and the whole prediction taken", async () => {
  const { app, storedLabel, editorLines } = await review([SAMPLE]);

  await app.wait(".diff [data-glyph=CRLF]");
  await app.type("]a");
  await storedLabel("a").toBe("return se1f\r\n\tpass\r\nexit(0)");
  await app.chord("Ctrl+z");
  await editorLines().toEqual(["return se1f", "\tpass", "exit(O)"]);
  await app.type("aa");
  await storedLabel("a").toBe("return self\r\n\tpass\r\nexit(0)");
  await app.wait({ css: ".diff-bar", text: "but for its line ends" });
  await app.chord("Ctrl+z");
  await editorLines().toEqual(["return se1f", "\tpass", "exit(0)"]);
  await app.chord("Shift+A");
  await storedLabel("a").toBe("return self\r\n\tpass\r\nexit(0)");
});

test("marks and tags are overridden beside the judge's own, and cleared", async () => {
  const { app, stored } = await review([SAMPLE]);
  const override = () => expect.poll(() => stored("a").runs.judged?.override);

  await app.type("xl3");
  await app.type("thalluc");
  await app.chord("Enter");
  await app.type("wrong_code");
  await app.chord("Enter");
  await app.chord("Escape");
  await override().toEqual({
    dimension_scores: { [COVERAGE]: 10, [SYMBOLS]: 3 },
    error_tags: ["hallucinated_text"],
  });
  await app.wait({ css: `[data-run=judged] [data-dimension=${SYMBOLS}]`, text: "7→3" });
  await app.wait({ css: "[data-run=judged] .badge", text: "severe" });

  await app.click("[data-run=judged] [data-command=clearOverride]");
  await override().toEqual({ dimension_scores: {}, error_tags: null });
});

test("a prediction with no verdict can be tagged and noted", async () => {
  const { app, stored } = await review([SAMPLE]);

  await app.chord("ArrowDown");
  await app.type("ttruncated");
  await app.chord("Enter");
  await app.chord("Escape");
  await app.type("njust 1 word");

  await expect
    .poll(() => stored("a").runs.unjudged)
    .toMatchObject({ error_tags: ["truncated_output"], note: "just 1 word" });
});

test("a person's own marks, with no verdict under them, go stale and can be confirmed", async () => {
  const { app, stored } = await review([SAMPLE]);

  await app.click("[data-run=unjudged] .run-mark");
  await app.click({ css: ".mark-choice", text: "5" });
  await app.wait({ css: "[data-run=unjudged] .run-mark", text: "5" });
  await app.waitUntilGone("[role=dialog]");
  await app.type("e#");
  await app.wait({ css: "[data-run=unjudged] .badge", text: "stale" });
  await app.click("[data-run=unjudged] [data-command=confirm]");

  await expect.poll(() => stored("a").runs.unjudged?.stale).toBe(false);
});

test("a verdict made stale by an edit stays in its queue once confirmed", async () => {
  const { app, stored, shownSample } = await review([SAMPLE, { id: "b", label: "b" }]);

  await app.type("e#");
  await app.chord("Escape");
  await app.type("j");
  await app.click(button("1 stale verdict"));
  await app.wait({ css: ".queue-progress", text: "0 of 1 done" });
  await app.type("c");

  await app.wait({ css: ".queue-progress", text: "1 of 1 done" });
  await shownSample().toBe("a");
  expect(stored("a").runs.judged).toMatchObject({ stale: false, confirmed: true });
  await app.click("[data-command=refreshQueue]");
  await app.wait({ css: ".empty", text: "No verdict is stale" });
});

test("fast keys act on the sample they were pressed on, and the place is remembered", async () => {
  const samples = [..."abcdefgh"].map((id) => ({ ...SAMPLE, id, label: id }));
  const { app, sandbox, workspace, stored, storedLabel } = await review(samples);

  await app.type("1j2rjjj6jejk");
  await app.chord("Ctrl+Enter");
  await app.type("8");

  const marks = () => samples.map(({ id }) => stored(id).runs.judged?.dimension_scores?.[COVERAGE]);
  await expect.poll(marks).toEqual([1, 2, 9, 9, 9, 6, 9, 8]);
  await storedLabel("g").toBe("jkg");
  expect(["b", "g"].map((id) => stored(id).status)).toEqual(["rework", "approved"]);

  await app.quit();
  await (await openWorkspace(sandbox, workspace)).shownSample().toBe("h");
});

test("an earlier label is restored from the history", async () => {
  const { app, editAs, editorLines, storedLabel } = await review([{ id: "a", label: "first\r\n" }]);

  editAs("someone", { sample: "a", label: "second" });
  await editorLines().toEqual(["second"]);
  await app.type("s");
  await app.click({ css: ".history [data-field=label] button", text: "Restore" });

  await storedLabel("a").toBe("first\r\n");
  await editorLines().toEqual(["first", ""]);
});

test("a label that changed in the source as well is a conflict, settled with one click", async () => {
  const { app, sandbox, workspace, stored, storedLabel, editorLines } = await review([
    { id: "a", label: "" },
  ]);

  await app.type("emine");
  await storedLabel("a").toBe("mine");
  const changed = {
    id: "a",
    image: "images/a.bmp",
    label: "theirs",
    primary_category: "P01",
    difficulty_level: "medium",
  };
  writeFileSync(sandbox.path("set", "manifest.jsonl"), `${JSON.stringify(changed)}\n`);
  sandbox.run(["import", workspace, sandbox.path("set")]);

  const values = async () => (await app.texts(".conflict-value")).sort();
  await expect.poll(values).toEqual(["mine", "theirs"]);
  await editorLines().toEqual(["mine"]);
  await app.chord("Escape");
  await app.type("s");
  await app.wait(".history > li:first-child button");
  const place = (await app.texts(".conflict-value")).indexOf("theirs") + 1;
  await app.click(`.conflict-option:nth-child(${place}) button`);

  await app.waitUntilGone(".conflicts");
  await editorLines().toEqual(["theirs"]);
  expect(stored("a")).toMatchObject({ label: "theirs", conflicts: [] });
});

test("BMP, TIFF, WebP and EXIF-turned images show at their size, and a broken one says so", async () => {
  const sandbox = new Sandbox();
  const workspace = sandbox.path("set.errata");
  const images = [
    { name: "plain.bmp", size: [16, 6] },
    { name: "plain.tiff", size: [24, 10] },
    { name: "plain.webp", size: [30, 12] },
    // Stored as 40 by 16, with an orientation that turns it upright.
    { name: "sideways.jpg", size: [16, 40] },
  ];
  mkdirSync(sandbox.path("set"));
  images.forEach(({ name }, index) => copyImage(name, sandbox.path("set", `${index}-${name}`)));
  writeFileSync(sandbox.path("set", "broken.png"), "not an image");
  sandbox.run(["import", workspace, sandbox.path("set")]);
  const { app, imageSize, stored } = await openWorkspace(sandbox, workspace);

  for (const { size } of images) {
    await imageSize().toEqual(size);
    await app.wait({ css: ".image-pane", text: size.join(" × ") });
    await app.type("j");
  }
  await app.wait({ css: "[data-image=broken]", text: "broken.png" });

  await app.type("e");
  await app.chord("Ctrl+Enter");
  await app.wait({ css: ".toast", text: "no label to approve" });
  await app.type("r");
  await expect.poll(() => stored("broken")).toMatchObject({ status: "rework", label: null });
});

test("four runs' scores stay in view beside a long diff, wherever it is scrolled", async () => {
  const lines = (word: string) => `${word} line\n`.repeat(60);
  const names = ["one", "two", "three", "four"];
  const runs = Object.fromEntries(
    names.map((run) => [run, { prediction: lines(run), marks: MARKS }]),
  );
  const { app } = await review([{ id: "a", label: lines("label"), runs }]);
  const inView = (css: string) =>
    expect.poll(() =>
      app.script(
        `return [...document.querySelectorAll(arguments[0])].filter((element) => {
          const { left, top, height } = element.getBoundingClientRect();
          return element.contains(document.elementFromPoint(left + 2, top + height / 2));
        }).length`,
        css,
      ),
    );

  for (const key of ["]", "[", "["]) {
    await app.type(key);
    await inView(".diff-hunk[aria-current]").toBe(1);
    await inView(".run-row").toBe(4);
    await inView(".diff-bar").toBe(1);
  }
});

test("identical predictions share a diff, and two pinned runs stay open and compare", async () => {
  const runs = { a: { prediction: "cat" }, b: { prediction: "cot" }, c: { prediction: "cat" } };
  const { app } = await review([{ id: "s", label: "cut", runs }]);
  const open = () => expect.poll(() => app.texts(".run-card h3"));

  await open().toEqual(["a = c"]);
  await app.type("p");
  await app.click("[data-run=b] .run-name");
  await app.type("p");
  await open().toEqual(["a = c", "b"]);
  await app.chord("Shift+P");
  await expect.poll(() => app.texts(".run-comparison .diff-hunk")).toEqual(["catcot"]);
});

test("category, difficulty, status, note and attributes are set from the keyboard", async () => {
  const { app, stored } = await review([SAMPLE]);

  for (const key of ["m", "d", "Shift+S"]) {
    await app.chord(key);
    await app.wait("[role=menu]");
    // The menu moves the focus a moment after each key.
    await app.chord("End");
    await app.wait("[role=menuitemradio]:last-child[data-highlighted]");
    await app.chord("ArrowUp");
    await app.wait("[role=menuitemradio]:nth-last-child(2)[data-highlighted]");
    await app.chord("Enter");
    await app.waitUntilGone("[role=menu]");
  }
  await app.chord("Shift+N");
  await app.type("jk 1");
  await app.click(".attribute-adder input");
  await app.type("font");
  await app.chord("Enter");
  await app.type("mono");

  await expect
    .poll(() => stored("a"))
    .toMatchObject({
      category: "P09",
      difficulty: "hard",
      status: "rework",
      note: "jk 1",
      attributes: { font: "mono" },
    });
});

test("the image zooms at the pointer, pans, turns and fits again", async () => {
  const { app, imageSize } = await review([SAMPLE]);
  await imageSize().toEqual([96, 32]);
  const side = (name: "left" | "width" | "height") =>
    expect.poll(async () => (await app.imagePlace())[name]);
  const fitted = await app.imagePlace();
  const pointer = Math.round(fitted.left + fitted.width / 4);

  await app.script(
    `document.querySelector(".image-frame").dispatchEvent(
      new WheelEvent("wheel", { bubbles: true, clientX: arguments[0], deltaY: -600 }))`,
    pointer,
  );
  await side("width").toBeCloseTo(4 * fitted.width, 0);
  const zoomed = await app.imagePlace();
  expect((pointer - zoomed.left) / zoomed.width).toBeCloseTo(0.25, 2);

  await app.chord("Shift+ArrowRight");
  await side("left").toBe(zoomed.left - 100);
  await app.type("z");
  await side("width").toBe(fitted.width);
  await app.type("oi");
  await app.wait(".image-inverted");
  const turned = await app.imagePlace();
  expect(turned.height / turned.width).toBeCloseTo(3, 1);
  await app.chord("Shift+O");
  await side("width").toBe(fitted.width);
});
