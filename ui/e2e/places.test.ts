// The reader in the window, on the demo's own readings. No test here needs the models.

import { expect, test } from "vitest";
import type { PlacesView } from "../src/api/bindings";
import { menuItem, Sandbox, type AppWindow } from "./harness";
import { EDITOR } from "./reviewHelpers";

type Box = { left: number; top: number; right: number; bottom: number };

/** Opens the demo on s001, whose label has `se1f` where the image shows `self`. */
async function demo() {
  const sandbox = new Sandbox();
  const app = await sandbox.launch("demo");
  await app.go("review");
  await app.wait(".workbench[data-sample=s001]");
  const workspace = await app.script<string>(
    "return document.querySelector('.workspace-name').title",
  );
  const shown = () =>
    sandbox.json<PlacesView & { label: string }>("show", workspace, "s001", "--places");
  return { app, shown };
}

/** The middle of the word at an offset of the label, as a point of the image. */
function middleOnImage(view: PlacesView, at: number): [number, number] {
  const { outline = [] } = view.places.find(({ from, to }) => from <= at && at < to) ?? {};
  const mean = (axis: 0 | 1) => outline.reduce((sum, corner) => sum + corner[axis], 0) / 4;
  return [mean(0), mean(1)];
}

const imageWidth = (app: AppWindow) =>
  app.until<number>("return document.querySelector('.image-frame img').naturalWidth");

/** The middle of the word at an offset of the label, as a point of the window. */
async function middleOf(app: AppWindow, view: PlacesView, at: number): Promise<[number, number]> {
  const [x, y] = middleOnImage(view, at);
  const place = await app.imagePlace();
  const scale = place.width / (await imageWidth(app));
  return [place.x + x * scale, place.y + y * scale];
}

const boxOf = (app: AppWindow, css: string) =>
  app.script<Box | null>(
    `return document.querySelector(${JSON.stringify(css)})?.getBoundingClientRect().toJSON()`,
  );

const holds = (box: Box | null, [x, y]: [number, number]) =>
  !!box && box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;

/** Waits until the word at an offset is in view, inside the outline of this kind. */
async function expectOutlined(app: AppWindow, kind: string, view: PlacesView, at: number) {
  await expect
    .poll(async () => {
      const middle = await middleOf(app, view, at);
      return {
        outlined: holds(await boxOf(app, `.spot[data-spot=${kind}]`), middle),
        inView: holds(await boxOf(app, ".image-frame"), middle),
      };
    })
    .toEqual({ outlined: true, inView: true });
}

test("a doubt is outlined on its word of the image", async () => {
  const { app, shown } = await demo();
  await app.wait({ css: ".doubt-note[aria-current]", text: "self" });
  const view = shown();
  await expectOutlined(app, "doubt", view, view.label.indexOf("se1f"));
});

test("a click on a word of the image puts the caret in that word", async () => {
  const { app, shown } = await demo();
  await app.chord("Shift+f");
  await app.type("z");
  const view = shown();
  const from = view.label.indexOf("class");
  await app.dragOnImage(await imageWidth(app), [middleOnImage(view, from)]);
  await app.until(`return document.activeElement.matches('${EDITOR}')`);
  await app.type("#");
  await expect.poll(() => shown().label.slice(from, from + 6)).toMatch(/^cla?#a?ss$/);
});

test("the outline and the strip follow the caret while lines are typed above it", async () => {
  const { app, shown } = await demo();
  await app.type("e");
  await app.chord("Ctrl+Home");
  await app.insert("# a line that is not there\n");
  await app.chord("Ctrl+End");
  await expect.poll(() => shown().label).toMatch(/^# a line/);
  const view = shown();
  const last = view.places.at(-1)?.from ?? 0;
  await expectOutlined(app, "caret", view, last);
  await app.wait(`.line-strip[data-from="${last}"]`);
});

test("a key marks the text that the label lacks", async () => {
  const { app, shown } = await demo();
  await app.type("e");
  await app.chord("Ctrl+Home");
  await app.chord("Shift+End");
  await app.chord("Backspace");
  await app.chord("Escape");
  await expect.poll(() => shown().unlabelled.map(({ text }) => text)).toEqual(["class Bucket:"]);
  await app.chord("Shift+l");
  await expect.poll(() => app.texts(".spot[data-spot=unlabelled]")).toHaveLength(1);
});

test("the demo's first suspect is a label that is really wrong", async () => {
  const { app } = await demo();
  await app.type("q");
  await app.click(menuItem("Suspects"));
  await app.wait(".queue-entry code");
  const first = await app.script<string>(
    "return document.querySelector('.queue-entry').dataset.sample",
  );
  expect(["s001", "s003", "s004", "s006", "s014", "s019"]).toContain(first);
});

/** Waits until an outline of this kind is drawn within the image's frame. */
async function expectOutlineInView(app: AppWindow, kind: string) {
  const spot = `.spot[data-spot=${kind}]`;
  await expect
    .poll(async () => {
      const box = await boxOf(app, spot);
      return !!box && holds(await boxOf(app, ".image-frame"), [box.left, box.bottom]);
    })
    .toBe(true);
}

test("a hunk of a run's diff is outlined on its word of the image", async () => {
  const { app, shown } = await demo();
  await app.click({ css: ".run-card-diff del", text: "1" });
  const view = shown();
  await expectOutlined(app, "hunk", view, view.label.indexOf("se1f"));
});

test("the blind audit outlines each difference that is stepped to", async () => {
  const { app } = await demo();
  await app.go("audit");
  await app.fill("[name=size]", "4");
  await app.chord("Enter");
  await app.wait(".blind-texts .diff");
  // A prediction may equal its label.
  while ((await app.texts({ css: ".blind-texts h3", text: "is the same" })).length > 0) {
    const [left = ""] = await app.texts(".blind [role=status]");
    await app.chord("Shift+X");
    await app.chord("Enter");
    await app.waitUntilGone({ css: ".blind [role=status]", text: left });
  }
  await app.wait(".blind-hunks");
  await app.type("]");
  await expectOutlineInView(app, "hunk");
});
