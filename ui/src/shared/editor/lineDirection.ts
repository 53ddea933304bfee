// A CodeMirror extension that lays out a line from right to left if its first letter is of such a script.

import { Decoration, EditorView } from "@codemirror/view";

const STARTS_RIGHT_TO_LEFT = /^\P{L}*[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/u;
const RIGHT_TO_LEFT = Decoration.line({ attributes: { dir: "rtl" } });

const directions = EditorView.decorations.compute(["doc"], ({ doc }) => {
  const turned = [];
  let from = 0;
  for (const line of doc.iterLines()) {
    if (STARTS_RIGHT_TO_LEFT.test(line)) turned.push(RIGHT_TO_LEFT.range(from));
    from += line.length + 1;
  }
  return Decoration.set(turned);
});

export const lineDirection = [directions, EditorView.perLineTextDirection.of(true)];
