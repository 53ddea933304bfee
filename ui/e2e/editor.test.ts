// The label editor, in the cases where other labelling tools have lost their users' work.

import { readFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { Sandbox, writeBenchmark } from "./harness";
import { copyImage, EDITOR, openWorkspace, review } from "./reviewHelpers";

const judged = (prediction: string) => ({ model: { prediction, marks: [9, 9, 9, 9, 9, 9] } });

test("changing one character of a label with tabs, CRLF and runs of spaces changes only that", async () => {
  const label = "\tif a:   \r\n\t  \treturn  se1f  \r\nlone\rCR e\u0301\u3000\u200b\n\r\n";
  const { app, storedLabel } = await review([{ id: "a", label }]);

  await app.type("e");
  const keys = [
    "ArrowDown",
    "End",
    "ArrowLeft",
    "ArrowLeft",
    "ArrowLeft",
    "Backspace",
    "l",
    "Escape",
  ];
  for (const key of keys) await app.chord(key);

  await storedLabel("a").toBe(label.replace("se1f", "self"));
});

test("typing pinyin and picking a candidate by digit or Enter neither navigates nor scores", async () => {
  const { app, stored, storedLabel, shownSample } = await review([
    { id: "a", label: "", runs: judged("张") },
    { id: "b", label: "b", runs: judged("b") },
  ]);
  // WebDriver has no input method, so this sends the events that one causes. WebKit ends the
  // composition before the key that picked the candidate, which then has only its keyCode to show.
  const compose = (picked: string, pick: object, keyComesLast: boolean) =>
    app.script(
      `const [picked, pick, keyComesLast] = arguments;
      const target = document.activeElement;
      const send = (Kind, type, init) => target.dispatchEvent(new Kind(type, { bubbles: true, cancelable: true, ...init }));
      const press = (init) => send(KeyboardEvent, "keydown", { keyCode: 229, ...init });
      send(CompositionEvent, "compositionstart", {});
      for (const key of "zhang") press({ key, isComposing: true });
      if (!keyComesLast) press({ ...pick, isComposing: true });
      document.execCommand("insertText", false, picked);
      send(CompositionEvent, "compositionend", { data: picked });
      if (keyComesLast) press(pick);`,
      picked,
      pick,
      keyComesLast,
    );
  const composeEveryWay = async () => {
    await compose("张", { key: "1" }, false);
    await compose("章", { key: "2" }, true);
    await compose("zhang", { key: "Enter" }, false);
    await compose("zhang", { key: "Enter" }, true);
    await compose("长", { key: "Enter", ctrlKey: true }, true);
  };

  await composeEveryWay();
  await app.type("e");
  await composeEveryWay();
  await app.chord("Escape");

  await storedLabel("a").toBe("张章zhangzhang长");
  await app.wait("[data-save=saved]");
  await shownSample().toBe("a");
  expect(stored("a")).toMatchObject({ status: "unreviewed", runs: { model: { reviewed: false } } });
});

test("an image with Chinese, spaces, # and % in its path imports, shows and exports under its name", async () => {
  const id = "C# écran 100%";
  const image = "测试 集/C# écran 100%.png";
  const sandbox = new Sandbox();
  const workspace = sandbox.path("set.errata");
  writeBenchmark(sandbox.path("set"), [{ id, image, label: "a" }]);
  copyImage("plain.png", sandbox.path("set", image));
  sandbox.run(["import", workspace, sandbox.path("set")]);
  const { shownSample, imageSize } = await openWorkspace(sandbox, workspace);

  await shownSample().toBe(id);
  await imageSize().toEqual([20, 8]);

  sandbox.run(["export", workspace, sandbox.path("out"), "--format", "v5"]);
  const { images } = JSON.parse(readFileSync(sandbox.path("out", "test.jsonl"), "utf8")) as {
    images: [string];
  };
  expect(images[0]).toContain(image);
  expect(readFileSync(sandbox.path("out", images[0]))).toEqual(
    readFileSync(sandbox.path("set", image)),
  );
});

test("an image deleted mid-edit loses nothing", async () => {
  const { app, sandbox, storedLabel } = await review([{ id: "a", label: "" }]);

  await app.type("ebefore");
  rmSync(sandbox.path("set", "images", "a.bmp"));
  await app.type(" during");
  await app.wait({ css: "[data-image=missing]", text: "a.bmp" });
  await app.type(" after");

  await storedLabel("a").toBe("before during after");
});

test("markup in a label or a prediction stays text", async () => {
  const label = "<script>window.ran = true</script>";
  const prediction = '<img src="x" onerror="window.ran = true"><b id="made">';
  const { app, editorLines } = await review([{ id: "a", label, runs: judged(prediction) }]);

  await editorLines().toEqual([label]);
  await app.type("v");
  await expect.poll(() => app.texts(".runs-pane .diff-text")).toEqual([label, prediction]);
  await app.chord("Shift+A");
  await editorLines().toEqual([prediction]);
  await app.type("s");
  await app.wait({ css: ".history", text: "script" });

  expect(await app.texts("#made, img[onerror], main script")).toEqual([]);
  expect(await app.script("return 'ran' in window")).toBe(false);
});

test("text typed just before the window closes is saved", async () => {
  const { app, storedLabel } = await review([{ id: "a", label: "" }]);
  await app.type("e");

  // With no window manager there is no close button, so this delivers Tauri's event for one,
  // as soon as the editor has the text and so before any autosave.
  await app.script(
    `const event = "tauri://close-requested";
    const ids = Object.getOwnPropertyNames(__internal_unstable_listeners_object_id__[event]);
    document.execCommand("insertText", false, "last words");
    setTimeout(() => __internal_unstable_listeners_function_id__({ event, payload: null }, ids));`,
  );

  await expect.poll(() => app.texts(EDITOR).catch(() => "closed")).toBe("closed");
  await storedLabel("a").toBe("last words");
});

test("text typed just before leaving the sample or the screen is saved", async () => {
  const { app, storedLabel, shownSample } = await review([
    { id: "a", label: "" },
    { id: "b", label: "" },
  ]);

  await app.type("efirst");
  await app.click(".queue-entry[data-sample=b]");
  await shownSample().toBe("b");
  await app.type("esecond");
  await app.chord("Ctrl+3");

  await storedLabel("a").toBe("first");
  await storedLabel("b").toBe("second");
});

test("one visit to the editor is undone and redone whole, however often it saved", async () => {
  const { app, storedLabel, editorLines } = await review([{ id: "a", label: "\r\n" }]);

  await app.type("eone");
  await storedLabel("a").toBe("one\r\n");
  await app.type(" two");
  await app.chord("Escape");
  await app.chord("Ctrl+z");
  await editorLines().toEqual(["", ""]);
  await storedLabel("a").toBe("\r\n");

  await app.chord("Ctrl+Shift+z");
  await editorLines().toEqual(["one two", ""]);
  await storedLabel("a").toBe("one two\r\n");
});

test("an edit from outside while text is being composed loses neither text", async () => {
  const { app, editAs, editorLines } = await review([{ id: "a", label: "" }]);
  const composition = (type: string) =>
    app.script(
      "document.activeElement.dispatchEvent(new CompositionEvent(arguments[0], { bubbles: true }))",
      type,
    );

  // In WebKit the editor takes inserted text for the end of composing, so the other edit goes before it.
  await app.type("e");
  await app.wait(".cm-content:focus");
  await composition("compositionstart");
  editAs("someone", { sample: "a", label: "theirs" });
  await app.insert("mine");
  await composition("compositionend");
  await app.wait(".conflicts");
  await app.type(" too");

  await editorLines().toEqual(["mine too"]);
  await expect
    .poll(async () => (await app.texts(".conflict-value")).sort())
    .toEqual(["mine too", "theirs"]);
});

test("text taken from a prediction gets the label's line ends, and ignored differences are no hunks", async () => {
  const label = "Alpha one\r\nbeta two\r\ndelta four\r\n";
  const prediction = "alpha one\nbeta two\ngamma three\ndelta four\n";
  const { app, sandbox, workspace, storedLabel } = await review([
    { id: "a", label, runs: judged(prediction) },
  ]);
  await app.wait({ css: ".diff-bar", text: "Difference 1 of 2" });
  sandbox.run(["scheme", workspace, "--fold", "case"]);
  await app.wait({ css: ".diff-bar", text: "Difference 1 of 1" });
  await app.wait(".diff-ignored");

  await app.type("a");
  await storedLabel("a").toBe("Alpha one\r\nbeta two\r\ngamma three\r\ndelta four\r\n");
  await app.wait({ css: ".diff-bar", text: "by the comparison rules" });
  await app.chord("Ctrl+z");
  await storedLabel("a").toBe(label);
  await app.chord("Shift+a");
  await storedLabel("a").toBe(prediction.replaceAll("\n", "\r\n"));
});

test("typing beside the row of a doubt keeps every line break", async () => {
  const paragraph = `a\u200bb ${"more words ".repeat(30)}`;
  const { app, storedLabel } = await review([
    { id: "a", label: `x\u200by\r\nz\u200b\r\n${paragraph}\r\nend` },
  ]);
  await expect.poll(() => app.texts(".doubt-note")).toHaveLength(1);

  await app.type("e");
  for (const key of ["End", "1", "ArrowDown", "End", "Backspace", "2", "ArrowRight", "3"])
    await app.chord(key);

  await storedLabel("a").toBe(`x\u200by1\r\nz2\r\n3${paragraph}\r\nend`);
});

test("the next label starts at its top, and takes neither the last one's undo nor its typing", async () => {
  const lines = (word: string) => `${word}\n`.repeat(80);
  const { app, stored, storedLabel, shownSample } = await review(
    ["a", "b", "c"].map((id) => ({ id, label: lines(id) })),
  );
  const scrolled = () =>
    expect.poll(() => app.script("return document.querySelector('.cm-scroller').scrollTop"));
  await app.type("e");
  for (const key of ["Ctrl+End", "1", "Escape"]) await app.chord(key);
  await scrolled().toBeGreaterThan(0);

  await app.type("j");
  await shownSample().toBe("b");
  await scrolled().toBe(0);
  await app.type("e2");
  await app.click('.queue-entry[data-sample="c"]');
  await shownSample().toBe("c");
  await app.type("'e3");
  for (const key of ["Ctrl+z", "Ctrl+z", "4", "Escape"]) await app.chord(key);

  await storedLabel("c").toBe(`4${lines("c")}`);
  expect([stored("a").label, stored("b").label]).toEqual([`${lines("a")}1`, `2${lines("b")}`]);
});
