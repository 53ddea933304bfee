// @vitest-environment jsdom
import { deleteToLineEnd } from "@codemirror/commands";
import { EditorView, runScopeHandlers } from "@codemirror/view";
import { afterEach, describe, expect, it } from "vitest";
import { labelState, smallestChange } from "./labelState";

let view: EditorView;
afterEach(() => {
  view.destroy();
});

/** Opens `marked`, in which `|` stands for the caret. */
function open(marked: string) {
  view = new EditorView({ state: labelState(marked.replace("|", "")) });
  view.dispatch({ selection: { anchor: Math.max(0, marked.indexOf("|")) } });
}

function shown() {
  const { head } = view.state.selection.main;
  return `${view.state.sliceDoc(0, head)}|${view.state.sliceDoc(head)}`;
}

const press = (key: string, init: KeyboardEventInit = {}) =>
  runScopeHandlers(view, new KeyboardEvent("keydown", { key, ...init }), "editor");

const LABELS = [
  "",
  "a\r\nb\r\n",
  "a\rb\r",
  "a\r\nb\nc\rd\r\r\n\n",
  "\t  a  \t \n\n",
  "\ufeffe\u0301 é ｅ\u3000\u202e\u2028\u0085\0😀",
];

describe("a label is bytes", () => {
  it.each(LABELS)("typing into %j adds only what was typed", (label) => {
    open(label);
    view.dispatch(view.state.replaceSelection("("), { userEvent: "input.type" });
    expect(shown()).toBe(`(|${label}`);
    press("z", { ctrlKey: true });
    expect(shown()).toBe(`|${label}`);
  });

  it.each(LABELS)("any other label can replace %j", (label) => {
    open(label);
    for (const next of [...LABELS, label]) {
      view.dispatch({ changes: smallestChange(view.state.sliceDoc(), next) });
      expect(view.state.sliceDoc()).toBe(next);
    }
  });

  it("names the characters that cannot be seen", () => {
    open("a\u200b\u202e\rb\r\n");
    const names = [...view.contentDOM.querySelectorAll<HTMLElement>("[data-glyph]")].map(
      (it) => it.dataset.glyph,
    );
    expect(names).toEqual(["ZWSP", "RLO", "CR", "CRLF"]);
  });
});

describe("keys", () => {
  it.each([
    ["    a|  \nb", "Enter", "    a\n|  \nb"],
    ["\ta|\r\nb", "Enter", "\ta\r\n|\r\nb"],
    ["a\r\nb|", "Enter", "a\r\nb\r\n|"],
    ["a\r\nb|\nc", "Enter", "a\r\nb\n|\nc"],
    ["{|}", "Enter", "{\n|}"],
    ["  |a", "Tab", "  \t|a"],
    ["    |a", "Backspace", "   |a"],
    ["a\r\n|b", "Backspace", "a|b"],
    ["a\r\r\n|b", "Backspace", "a\r|b"],
    ["a\r|b", "Backspace", "a|b"],
    ["a|\r\nb", "Delete", "a|b"],
    ["a|b\r\n", "Delete", "a|\r\n"],
    ["a|\r\nb", "ArrowRight", "a\r\n|b"],
    ["a\r\n|b", "ArrowLeft", "a|\r\nb"],
  ])("%j after %s is %j", (before, key, after) => {
    open(before);
    press(key);
    expect(shown()).toBe(after);
  });

  it("keeps the caret out of a CRLF", () => {
    open("ab\r\nc");
    view.dispatch({ selection: { anchor: view.state.doc.line(1).to } });
    expect(shown()).toBe("ab|\r\nc");
  });

  it("spares the CR when deleting to the end of the line", () => {
    open("a|bc\r\nd");
    deleteToLineEnd(view);
    expect(shown()).toBe("a|\r\nd");
  });

  it("stays CRLF when the label is cleared and typed again", () => {
    open("a\r\nb");
    press("a", { ctrlKey: true });
    press("Backspace");
    press("Enter");
    expect(shown()).toBe("\r\n|");
  });
});
