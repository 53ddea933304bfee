import { cleanup, fireEvent, render } from "@testing-library/react";
import type { ReactNode } from "react";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { groupedCommands, listenForShortcuts, useCommands } from "./registry";

afterEach(cleanup);

/** Mounts a few commands beside `children`, and returns the keys that have fired. */
function listen(children?: ReactNode) {
  const fired: (string | undefined)[] = [];
  const run = (key?: string) => fired.push(key);
  function Screen() {
    useCommands([
      { id: "plain", title: "", keys: ["j", "?", "Enter", "Mod+z", "Mod+Shift+z"], run },
      { id: "typing", title: "", keys: ["Mod+Enter"], whileTyping: true, run },
      { id: "off", title: "", keys: ["x"], enabled: false, run },
    ]);
    return children;
  }
  onTestFinished(listenForShortcuts());
  return { fired, page: render(<Screen />) };
}

test("modifiers must match, except the Shift that a symbol needs", () => {
  const { fired } = listen();
  fireEvent.keyDown(document.body, { key: "J", shiftKey: true });
  fireEvent.keyDown(document.body, { key: "j", ctrlKey: true });
  fireEvent.keyDown(document.body, { key: "x" });
  fireEvent.keyDown(document.body, { key: "?", shiftKey: true });
  fireEvent.keyDown(document.body, { key: "Z", ctrlKey: true, shiftKey: true });
  expect(fired).toEqual(["?", "Mod+Shift+z"]);
});

test("a text field keeps every key but those marked for typing", () => {
  const { fired, page } = listen(<input />);
  const field = page.getByRole("textbox");
  fireEvent.keyDown(field, { key: "j" });
  fireEvent.keyDown(field, { key: "z", ctrlKey: true });
  fireEvent.keyDown(field, { key: "Enter", ctrlKey: true });
  expect(fired).toEqual(["Mod+Enter"]);
});

test("nothing fires while an input method composes", () => {
  const { fired } = listen();
  fireEvent.keyDown(document.body, { key: "j", isComposing: true });
  fireEvent.keyDown(document.body, { key: "Enter", ctrlKey: true, keyCode: 229 });
  expect(fired).toEqual([]);
});

test("nothing fires behind a dialog", () => {
  const { fired } = listen(<div role="dialog" />);
  fireEvent.keyDown(document.body, { key: "j" });
  expect(fired).toEqual([]);
});

test("a focused button keeps Enter, but not letters", () => {
  const { fired, page } = listen(<button />);
  fireEvent.keyDown(page.getByRole("button"), { key: "Enter" });
  fireEvent.keyDown(page.getByRole("button"), { key: "j" });
  expect(fired).toEqual(["j"]);
});

test("ranked headings keep their order, whichever was mounted first", () => {
  function Pane({ group, groupRank }: { group: string; groupRank?: number }) {
    useCommands([{ id: group, title: group, group, groupRank, run: () => undefined }]);
    return null;
  }
  render(<Pane group="Image" groupRank={5} />);
  render(<Pane group="Go to" />);
  render(<Pane group="Doubts" groupRank={0} />);
  const headings = groupedCommands(() => true).map(([heading]) => heading);
  expect(headings).toEqual(["Go to", "Doubts", "Image"]);
});
