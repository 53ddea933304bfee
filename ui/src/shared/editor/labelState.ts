import {
  deleteCharBackwardStrict,
  history,
  historyKeymap,
  standardKeymap,
} from "@codemirror/commands";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { ignoreComposingKeys } from "./ignoreComposingKeys";
import { exactLineEnds, insert, insertLineEnd, stepOverLineEnd } from "./lineEnds";
import { lineDirection } from "./lineDirection";
import { showNotes } from "./notes";
import { showGlyphs } from "./showGlyphs";
import { markedSpans } from "./spans";

const stepRight = { run: stepOverLineEnd(false), shift: stepOverLineEnd(true) };

// These come before the standard keys, whose Enter indents and whose Backspace removes a whole indent.
const exactKeys = keymap.of([
  { key: "Enter", run: insertLineEnd, shift: insertLineEnd },
  { key: "Tab", run: insert(() => "\t") },
  {
    key: "Backspace",
    run: deleteCharBackwardStrict,
    shift: deleteCharBackwardStrict,
    preventDefault: true,
  },
  { key: "ArrowRight", ...stepRight },
  { key: "Mod-ArrowRight", mac: "Alt-ArrowRight", ...stepRight },
  ...standardKeymap,
  ...historyKeymap,
]);

/** An editor state that holds `label` exactly, and changes only what is typed. */
export function labelState(label: string, extensions: Extension = []): EditorState {
  return EditorState.create({
    doc: label,
    extensions: [
      extensions,
      exactLineEnds,
      exactKeys,
      ignoreComposingKeys,
      history(),
      showGlyphs,
      lineDirection,
      markedSpans,
      showNotes,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({
        tabindex: "0",
        spellcheck: "false",
        autocorrect: "off",
        autocapitalize: "off",
      }),
    ],
  });
}

/** The one replacement that turns `before` into `after`, so the caret and the scroll stay put. */
export function smallestChange(before: string, after: string) {
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  while (head < shortest && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}
