import { expect, test } from "vitest";
import type { RegionView } from "../src/api/bindings";
import { makePagesWorkspace, menuItem, PAGE_SIZE, Sandbox, type FixturePage } from "./harness";
import { EDITOR } from "./reviewHelpers";

type Point = [number, number];

const table = (depth: string) =>
  `<table><tr><td>Harbour</td><td>Depth</td></tr><tr><td>North</td><td>${depth}</td></tr></table>`;
const PARAGRAPH = "The tide rises twice a day, and the harbour fills with it.";
const READING = ["# Tides", PARAGRAPH, table("12"), "$$\nh=a+b\n$$"].join("\n\n");

/** The label's table and formula each have a slip that the runs do not. */
const TIDES: FixturePage = {
  id: "tides",
  blocks: [
    { category: "title", at: [60, 30, 340, 70], content: "Tides" },
    {
      category: "text_block",
      at: [60, 100, 200, 90, 340, 100, 340, 180, 60, 180],
      content: PARAGRAPH,
    },
    { category: "table", at: [60, 210, 340, 300], content: table("72") },
    { category: "equation_isolated", at: [120, 330, 280, 370], content: "$$h=a-b$$" },
  ],
  runs: { alpha: READING },
};

async function open(pages: FixturePage[]) {
  const sandbox = new Sandbox();
  const workspace = makePagesWorkspace(sandbox, pages);
  const app = await sandbox.launch(workspace);
  await app.go("review");
  await app.wait(".region-shape");
  const regions = () => sandbox.json<{ regions: RegionView[] }>("show", workspace, "tides").regions;
  return {
    app,
    regions,
    /** The rows on screen, as "place class". */
    rows: () =>
      expect.poll(async () => (await app.texts(".region-place, .region-class")).join(" ")),
    selectedRow: () => expect.poll(() => app.texts(".region-row[aria-current] .region-place")),
    overall: async () => Number(await app.texts("[data-standing=alpha] b")),
    drag: (path: Point[], holding?: "Shift") => app.dragOnImage(PAGE_SIZE.width, path, holding),
  };
}

/** Within the rounding of a pointer's place. */
const near = (...outline: Point[]) =>
  outline.map((at) => at.map((value): unknown => expect.closeTo(value, -0.8)));

test("a polygon, a table cell and a formula are edited, and Overall moves", async () => {
  const { app, regions, selectedRow, overall, drag } = await open([TIDES]);
  await expect.poll(overall).toBeGreaterThan(0);
  const imported = await overall();

  await drag([[200, 140]]);
  await selectedRow().toEqual(["2"]);
  await drag([
    [340, 180],
    [350, 190],
    [370, 195],
  ]);
  await expect
    .poll(() => regions()[1]?.outline)
    .toEqual(near([60, 100], [200, 90], [340, 100], [370, 195], [60, 180]));

  await drag([[200, 250]]);
  await app.click({ css: ".content-editor td", text: "72" });
  await app.type("12");
  await app.chord("Enter");
  await expect.poll(() => regions()[2]?.content).toContain("<td>12</td>");
  await expect.poll(overall).toBeGreaterThan(imported);
  await app.wait({ css: ".run-matches .loss-figure", text: "TEDS 100.0" });
  expect(await overall()).toBeLessThan(100);

  await app.click({ css: ".region-row", text: "h=a-b" });
  await app.fill(`[data-kind=formula] ${EDITOR}`, "$$h=a+b$$");
  await expect.poll(overall).toBe(100);
  await app.wait({ css: ".run-matches .loss-figure", text: "CDM ≈ 100.0" });
});

test("regions are drawn, split, merged, reordered and deleted, and each is undone whole", async () => {
  const { app, regions, rows, selectedRow, drag } = await open([TIDES]);
  const imported = regions();
  const counted = () => expect.poll(async () => (await app.texts(".region-row")).length);

  await app.type("2");
  await drag([
    [60, 400],
    [200, 440],
    [340, 480],
  ]);
  await selectedRow().toEqual(["5"]);
  expect(regions()[4]?.outline).toEqual(near([60, 400], [340, 400], [340, 480], [60, 480]));

  await app.type("6");
  await drag([
    [200, 390],
    [200, 440],
    [200, 490],
  ]);
  await counted().toBe(6);

  await drag([[100, 440]]);
  await drag([[300, 440]], "Shift");
  await app.chord("Shift+M");
  await counted().toBe(5);
  await selectedRow().toEqual(["5"]);

  await app.type("[");
  await selectedRow().toEqual(["4"]);
  expect(regions()[4]?.class).toBe("equation_isolated");

  await app.chord("Delete");
  await counted().toBe(4);

  for (const count of [5, 5, 6, 5, 4]) {
    const before = regions();
    await app.chord("Ctrl+z");
    await expect.poll(regions).not.toEqual(before);
    await counted().toBe(count);
  }
  expect(regions()).toEqual(imported);
  await rows().toMatch(/^1 Title 2 Text 3 Table 4 /);
});

test("a polygon is clicked out, and a freehand trace is thinned", async () => {
  const { app, regions, selectedRow, drag } = await open([TIDES]);
  const triangle: Point[] = [
    [20, 400],
    [120, 400],
    [70, 480],
  ];
  await app.type("3");
  for (const corner of triangle) await drag([corner]);
  await app.chord("Enter");
  await selectedRow().toEqual(["5"]);
  expect(regions()[4]?.outline).toEqual(near(...triangle));

  const angles = Array.from({ length: 40 }, (_, step) => (step * Math.PI) / 20);
  await app.type("4");
  await drag(angles.map((angle) => [270 + 90 * Math.cos(angle), 440 + 40 * Math.sin(angle)]));
  await selectedRow().toEqual(["6"]);
  expect(regions()[5]?.outline.length).toBeGreaterThan(4);
  expect(regions()[5]?.outline.length).toBeLessThan(angles.length);
});

test("a region is changed from the keyboard alone", async () => {
  const { app, regions, selectedRow } = await open([TIDES]);
  const title = () => expect.poll(() => regions()[0]);
  await app.chord("ArrowDown");
  await selectedRow().toEqual(["1"]);
  await app.chord("Alt+Shift+ArrowDown");
  await app.chord("ArrowRight");
  await app.chord("Alt+ArrowLeft");
  await title().toMatchObject({
    outline: [
      [59, 40],
      [340, 40],
      [340, 80],
      [59, 80],
    ],
  });

  await app.type("oeHigh ");
  await app.chord("Escape");
  await app.chord("Shift+I");
  await app.type("c");
  await app.click(menuItem("Header"));
  await title().toMatchObject({
    rotation: 90,
    content: "High Tides",
    ignore: true,
    class: "header",
  });

  await app.chord("Shift+A");
  await app.fill("[aria-label='New attribute']", "ink");
  await app.chord("Enter");
  await app.type("red");
  await app.chord("Escape");
  await title().toMatchObject({ attributes: { ink: "red" } });

  await app.type("6");
  await app.chord("ArrowRight");
  await app.chord("Enter");
  await expect.poll(() => regions().length).toBe(5);
});

/** The run `gamma` has no prediction for the second page. */
const WITH_THREE_RUNS: FixturePage[] = [
  { ...TIDES, runs: { alpha: READING, beta: READING, gamma: READING } },
  { id: "title", blocks: TIDES.blocks.slice(0, 1), runs: { alpha: "# Tides", beta: "# Tides" } },
];

test("a missing prediction shows, and another run's region can be tagged", async () => {
  const { app } = await open(WITH_THREE_RUNS);
  await app.type("j");
  await app.wait({ css: ".page-figures [data-run=gamma]", text: "No prediction" });
  await app.chord("ArrowDown");
  await app.type("t");
  await app.click(".tag-picker [cmdk-item]");
  await app.chord("Escape");
  await app.wait(".run-matches[data-run=alpha] .page-tags:not(:empty)");
});

test("a page's doubts are dismissed and accepted by key, each selecting its region", async () => {
  const { app, regions, selectedRow } = await open(WITH_THREE_RUNS);
  await app.type("j");
  await app.wait(".workbench[data-sample=title]");

  await app.type("q");
  await app.click(menuItem("Suspects"));
  await selectedRow().toEqual(["3"]);
  await expect.poll(() => app.texts("td[data-doubted]")).toEqual(["72"]);
  await app.type("y");
  await selectedRow().toEqual(["4"]);
  await app.type("w");
  await app.waitUntilGone(".page-doubt");
  expect(
    regions()
      .slice(2)
      .map(({ content }) => content),
  ).toEqual([table("12"), "$$h=a-b$$"]);
  await app.wait({ css: ".queue-pane", text: "1 of 1" });
});

test("a run's losses are said in a sentence and listed by cost, and a refusal is shown as it is", async () => {
  const refusal = "I'm sorry, I can't assist with that.";
  const alpha = READING.replace(table("12"), table("72"));
  const { app } = await open([{ ...TIDES, runs: { alpha, beta: refusal } }]);
  await expect
    .poll(() => app.texts(".page-cause"))
    .toEqual([expect.stringMatching(/^alpha lost [\d.]+ points by misreading 1 formula\.$/)]);
  expect(await app.texts("[data-findings=losses] .link")).toEqual([expect.stringContaining("4")]);

  await app.click(".prediction-view");
  await app.click(menuItem("Rendered"));
  await app.wait({ css: ".prediction-rendered td", text: "72" });
  await app.wait(".prediction-rendered .katex");
  await app.click(".prediction-view");
  await app.click(menuItem("Compared"));

  await app.click(".page-figures [data-run=beta] [data-fault=refusal]");
  await app.wait({ css: ".prediction-written", text: refusal });
  expect(await app.texts("[data-findings]")).toEqual([]);
});

test("selecting a region zooms to it, and letting go shows the whole page again", async () => {
  const { app } = await open([TIDES]);
  const zoomed = () => expect.poll(() => app.texts(".region-layer[data-zoomed]"));
  await zoomed().toHaveLength(0);
  await app.chord("ArrowDown");
  await zoomed().toHaveLength(1);
  await app.chord("Escape");
  await zoomed().toHaveLength(0);
});

test("a press stops a zoom that is under way, so that a corner follows the pointer", async () => {
  const { app, regions, drag } = await open([TIDES]);
  await app.waitUntilGone(".image-frame[data-gliding]");
  // With no more frames, the zoom stays at its start.
  await app.script("window.requestAnimationFrame = () => 0");
  await drag([[200, 140]]);
  await app.wait(".image-frame[data-gliding]");
  const before = await app.imagePlace();
  const scale = before.width / PAGE_SIZE.width;
  const inWindow = ([x, y]: Point): Point => [before.x + x * scale, before.y + y * scale];

  await app.drag([inWindow([340, 180]), inWindow([350, 190]), inWindow([370, 195])]);
  await expect
    .poll(() => regions()[1]?.outline)
    .toEqual(near([60, 100], [200, 90], [340, 100], [370, 195], [60, 180]));
  expect((await app.imagePlace()).width).toBe(before.width);
});
