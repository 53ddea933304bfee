// A CodeMirror extension that highlights ranges of the label. They follow the text as it is edited,
// and never change it.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, type DecorationSet } from "@codemirror/view";

/** `from` and `to` are offsets in the label, in UTF-16 units. */
export type Span = { from: number; to: number; className: string };

export const setSpans = StateEffect.define<readonly Span[]>();

function decorate(spans: readonly Span[], length: number): DecorationSet {
  const ranges = spans
    .filter(({ from, to }) => from < to && to <= length)
    .map(({ from, to, className }) => Decoration.mark({ class: className }).range(from, to));
  return Decoration.set(ranges, true);
}

export const markedSpans = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(spans, transaction) {
    const replacement = transaction.effects.find((effect) => effect.is(setSpans));
    return replacement
      ? decorate(replacement.value, transaction.newDoc.length)
      : spans.map(transaction.changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
