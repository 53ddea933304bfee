import { writeFile } from "node:fs/promises";
import { placeOf, type Screen } from "../../src/state/navigation";
import { eventually } from "./driver";
import type { Session } from "./driver";

/** A CSS selector, or one narrowed to the elements whose text contains `text`. */
export type Target = string | { css: string; text: string };

export const button = (text: string): Target => ({ css: "button", text });
export const menuItem = (text: string): Target => ({ css: "[role^=menuitem]", text });

const KEY_CODES: Record<string, string> = {
  Backspace: "\uE003",
  Tab: "\uE004",
  Enter: "\uE007",
  Shift: "\uE008",
  Ctrl: "\uE009",
  Alt: "\uE00A",
  Escape: "\uE00C",
  Space: " ",
  PageUp: "\uE00E",
  PageDown: "\uE00F",
  End: "\uE010",
  Home: "\uE011",
  ArrowLeft: "\uE012",
  ArrowUp: "\uE013",
  ArrowRight: "\uE014",
  ArrowDown: "\uE015",
  Delete: "\uE017",
};

/** The key under which WebDriver takes an element's id. */
const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

/** Finds the matching elements, except in the next sample's hidden panes. */
const MATCHES = `[...document.querySelectorAll(arguments[0])]
  .filter((element) => !element.closest(".pane-buffer-back") && element.textContent.includes(arguments[1]))`;

const IMAGE_PLACE = `document.querySelector(".image-frame > img").getBoundingClientRect().toJSON()`;

/**
 * Keeps a press from reaching the page if `hasMissed` holds for its `event`. `endPressWatch` says
 * if there was such a press.
 */
const watchPress = (hasMissed: string) => `const [aim] = arguments;
  const watch = new AbortController();
  let missed = false;
  const block = (event) => {
    if (event.type === "pointerdown") missed = ${hasMissed};
    if (!missed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    addEventListener(type, block, { capture: true, signal: watch.signal });
  }
  window.endPressWatch = () => {
    watch.abort();
    return missed;
  };`;

const keyDown = (value: string) => ({ type: "keyDown", value });
const keyUp = (value: string) => ({ type: "keyUp", value });

/** The running app, driven as a user would drive it. */
export class AppWindow {
  constructor(private readonly session: Session) {}

  /** Runs a function body in the page, and awaits what it returns. */
  script<Value>(body: string, ...args: unknown[]): Promise<Value> {
    return this.session.send("POST", "/execute/sync", { script: body, args });
  }

  /** Waits until a function body returns something truthy. */
  until<Value>(body: string, ...args: unknown[]): Promise<Value> {
    return eventually(async () => {
      const value = await this.script<Value>(body, ...args);
      if (!value) throw new Error(`Never came true: ${body} ${JSON.stringify(args)}`);
      return value;
    });
  }

  private query<Value>(target: Target, tail: string): Promise<Value> {
    const { css, text } = typeof target === "string" ? { css: target, text: "" } : target;
    return this.script(`return ${MATCHES}${tail}`, css, text);
  }

  private async find(target: Target): Promise<string> {
    const element = await this.query<Record<string, string> | null>(
      target,
      ".find((element) => !element.disabled)",
    );
    const [id] = Object.values(element ?? {});
    if (!id) throw new Error(`Nothing enabled matches ${JSON.stringify(target)}`);
    return id;
  }

  async wait(target: Target): Promise<void> {
    await eventually(() => this.find(target));
  }

  async waitUntilGone(target: Target): Promise<void> {
    await eventually(async () => {
      const left = await this.texts(target);
      if (left.length > 0) throw new Error(`Still there: ${JSON.stringify(left)}`);
    });
  }

  /** The text of every match at this moment; use it with `expect.poll`. */
  texts(target: Target): Promise<string[]> {
    return this.query(target, ".map((element) => element.textContent)");
  }

  /** Makes a press, and says if it missed. `hasMissed` is an expression of `aim` and the press's `event`. */
  private async misses(
    hasMissed: string,
    aim: unknown,
    press: () => Promise<unknown>,
  ): Promise<boolean> {
    await this.script(watchPress(hasMissed), aim);
    let missed: boolean;
    try {
      await press();
    } finally {
      // A press that closed or reloaded the page leaves nothing to ask, and did not miss.
      missed = await this.script<boolean>("return window.endPressWatch()").catch(() => false);
    }
    return missed;
  }

  /** Clicks the element, and clicks again if it moved away before the pointer came down. */
  async click(target: Target): Promise<void> {
    await eventually(async () => {
      const id = await this.find(target);
      const press = () => this.session.send("POST", `/element/${id}/click`, {});
      if (await this.misses("!aim.contains(event.target)", { [ELEMENT]: id }, press)) {
        throw new Error(`The click missed ${JSON.stringify(target)}`);
      }
    });
  }

  /** Goes to a screen by its place's tab and then its own. */
  async go(screen: Screen): Promise<void> {
    await this.click(`[data-place=${placeOf(screen)}]`);
    await this.click(`[data-tab=${screen}]`);
    await this.wait(`main[data-screen=${screen}]`);
  }

  private async sendPointer(actions: object[]): Promise<void> {
    await this.session.send("POST", "/actions", {
      actions: [{ type: "pointer", id: "mouse", parameters: { pointerType: "mouse" }, actions }],
    });
  }

  async hover(target: Target): Promise<void> {
    const origin = { [ELEMENT]: await eventually(() => this.find(target)) };
    await this.sendPointer([{ type: "pointerMove", origin, x: 0, y: 0 }]);
  }

  private async sendKeys(actions: object[]): Promise<void> {
    await this.session.send("POST", "/actions", {
      actions: [{ type: "key", id: "keyboard", actions }],
    });
  }

  /** Presses a key for each character, in whatever has the focus. */
  type(text: string): Promise<void> {
    return this.sendKeys([...text].flatMap((key) => [keyDown(key), keyUp(key)]));
  }

  /** Presses keys together: "Enter", "Ctrl+Shift+z". */
  chord(keys: string): Promise<void> {
    const codes = keys.split("+").map((key) => KEY_CODES[key] ?? key);
    return this.sendKeys([...codes.map(keyDown), ...codes.toReversed().map(keyUp)]);
  }

  /** Presses the pointer at the first of some places in the window, and lets go at the last. */
  async drag(path: [number, number][], holding?: "Shift" | "Ctrl"): Promise<void> {
    const moves = path.map(([x, y]) => ({
      type: "pointerMove",
      x: Math.round(x),
      y: Math.round(y),
    }));
    const actions = [
      ...moves.slice(0, 1),
      { type: "pointerDown", button: 0 },
      ...moves.slice(1),
      { type: "pointerUp", button: 0 },
    ];
    const key = holding && KEY_CODES[holding];
    if (key) await this.sendKeys([keyDown(key)]);
    await this.sendPointer(actions);
    if (key) await this.sendKeys([keyUp(key)]);
  }

  /** The image's place in the window. */
  imagePlace(): Promise<DOMRect> {
    return this.script(`return ${IMAGE_PLACE}`);
  }

  /**
   * Drags along a path in pixels of an image that is `width` wide. One point is a click. It waits for a glide to
   * end, and starts again if the image moved before the pointer came down.
   */
  async dragOnImage(width: number, path: [number, number][], holding?: "Shift"): Promise<void> {
    await eventually(async () => {
      const place = await this.script<DOMRect | null>(
        `return document.querySelector(".image-frame[data-gliding]") ? null : ${IMAGE_PLACE}`,
      );
      if (!place) throw new Error("The image is still gliding");
      const scale = place.width / width;
      const press = () =>
        this.drag(
          path.map(([x, y]) => [place.x + x * scale, place.y + y * scale]),
          holding,
        );
      const hasMoved = `["x", "y", "width"].some((it) => Math.abs(aim[it] - ${IMAGE_PLACE}[it]) > 0.5)`;
      if (await this.misses(hasMoved, place, press)) throw new Error("The image moved away");
    });
  }

  /** Inserts text at the caret whole, as a paste or an input method would. */
  async insert(text: string): Promise<void> {
    await this.script("document.execCommand('insertText', false, arguments[0])", text);
  }

  /** Replaces the text of a field. */
  async fill(target: Target, text: string): Promise<void> {
    await this.click(target);
    await this.chord("Ctrl+a");
    await this.insert(text);
  }

  /** The text of whatever has the focus. */
  focused(): Promise<string> {
    return this.script("return document.activeElement.textContent");
  }

  async resize(width: number, height: number): Promise<void> {
    await this.session.send("POST", "/window/rect", { width, height });
    await this.until("return innerWidth === arguments[0]", width);
  }

  /** The window as a PNG, in base64. */
  private async painted(): Promise<string> {
    await this.script(
      "return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))",
    );
    return this.session.send("GET", "/screenshot");
  }

  async screenshot(path: string): Promise<void> {
    await writeFile(path, await this.painted(), "base64");
  }

  /** The red channel of the pixels painted in a square at the centre of an element, row by row. */
  async pixelsAtCentre(css: string, side: number): Promise<number[]> {
    return this.script(
      `const [png, css, side] = arguments;
      const { x, y, width, height } = document.querySelector(css).getBoundingClientRect();
      const bytes = Uint8Array.from(atob(png), (letter) => letter.charCodeAt(0));
      return createImageBitmap(new Blob([bytes])).then((painted) => {
        const canvas = document.createElement("canvas").getContext("2d");
        canvas.drawImage(painted, Math.round((side - width) / 2 - x), Math.round((side - height) / 2 - y));
        return [...canvas.getImageData(0, 0, side, side).data].filter((_, at) => at % 4 === 0);
      });`,
      await this.painted(),
      css,
      side,
    );
  }

  /** Ends the process with no chance to save. */
  quit(): Promise<void> {
    return this.session.end();
  }
}
