// Where the strip of the image's line goes. It floats over the editor and is no part of its text, so
// it never moves a line or disturbs an input method.

import type { EditorView } from "@codemirror/view";

/** Between the strip and the caret's line, in pixels. */
const GAP = 2;

function measure(editor: EditorView, strip: HTMLElement) {
  const { head, assoc } = editor.state.selection.main;
  const caret = editor.coordsAtPos(head, assoc || 1);
  const visible = editor.scrollDOM.getBoundingClientRect();
  if (!caret || caret.bottom < visible.top || caret.top > visible.bottom) return null;

  const word = editor.coordsAtPos(Math.min(Number(strip.dataset.from), editor.state.doc.length));
  const isInCaretsRow = word && word.bottom > caret.top && word.top < caret.bottom;
  // Above a label's first lines it covers the pane's heading. A region's bar has controls, so there
  // it goes below the line.
  const ceiling =
    editor.dom.closest(".content-editor, .pane")?.getBoundingClientRect().top ?? visible.top;
  const above = caret.top - GAP - strip.offsetHeight;
  return {
    top: (above >= ceiling - GAP ? above : caret.bottom + GAP) - visible.top,
    wordLeft: (isInCaretsRow ? word : caret).left - strip.getBoundingClientRect().left,
  };
}

/** Puts the editor's strip, if it has one, above the caret's row with its word over the same word. */
export function placeStrip(editor: EditorView): void {
  const strip = editor.dom.querySelector<HTMLElement>(":scope > .line-strip");
  if (!strip) return;
  editor.requestMeasure({
    key: strip,
    read: () => measure(editor, strip),
    write(position) {
      strip.style.visibility = position ? "visible" : "hidden";
      if (!position) return;
      strip.style.top = `${Math.round(position.top)}px`;
      strip.style.setProperty("--word-left", `${Math.round(position.wordLeft)}px`);
    },
  });
}
