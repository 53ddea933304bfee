// The document is the label itself, split on LF alone, so a position in it is an offset in the
// label and a CR is an ordinary character. This file makes CR followed by LF act as one line end.

import {
  EditorSelection,
  EditorState,
  StateField,
  Transaction,
  type ChangeSpec,
  type StateCommand,
  type Text,
} from "@codemirror/state";

const splitsLineEnd = (doc: Text, position: number) =>
  position > 0 && doc.sliceString(position - 1, position + 1) === "\r\n";

/** How the line at `position` ends, or for the last line the one before it. */
function lineEndNear(doc: Text, position: number): string | null {
  const number = Math.min(doc.lineAt(position).number, doc.lines - 1);
  if (number < 1) return null;
  return doc.line(number).text.endsWith("\r") ? "\r\n" : "\n";
}

/** Remembered, so that a CRLF label stays one when it is cleared and typed again. */
const lastLineEnd = StateField.define<string>({
  create: (state) => lineEndNear(state.doc, 0) ?? "\n",
  update: (last, transaction) => lineEndNear(transaction.newDoc, 0) ?? last,
});

/** Replaces the selection with the text chosen for it, exactly. */
export function insert(choose: (state: EditorState) => string): StateCommand {
  return ({ state, dispatch }) => {
    dispatch(
      state.update(state.replaceSelection(choose(state)), {
        scrollIntoView: true,
        userEvent: "input",
      }),
    );
    return true;
  };
}

export const insertLineEnd = insert(
  (state) => lineEndNear(state.doc, state.selection.main.from) ?? state.field(lastLineEnd),
);

/** Moves right over a CRLF. Every other motion that lands inside one is put back before it. */
export function stepOverLineEnd(extend: boolean): StateCommand {
  return ({ state, dispatch }) => {
    const { anchor, head, empty } = state.selection.main;
    if (!(extend || empty) || !splitsLineEnd(state.doc, head + 1)) return false;
    const selection = EditorSelection.single(extend ? anchor : head + 2, head + 2);
    dispatch(state.update({ selection, scrollIntoView: true, userEvent: "select" }));
    return true;
  };
}

const deleteWholeLineEnds = EditorState.transactionFilter.of((transaction) => {
  if (!transaction.isUserEvent("delete")) return transaction;
  const { doc } = transaction.startState;
  const changes: ChangeSpec[] = [];
  let splits = false as boolean;
  transaction.changes.iterChanges((from, to, _from, _to, insert) => {
    let start = from;
    let end = to;
    if (splitsLineEnd(doc, from)) start -= 1;
    // Deleting the CR alone means the line end; deleting up to the end of the line spares it.
    if (splitsLineEnd(doc, to)) end += to - start === 1 ? 1 : -1;
    splits ||= start !== from || end !== to;
    changes.push({ from: start, to: end, insert });
  });
  if (!splits) return transaction;
  return {
    changes,
    scrollIntoView: true,
    userEvent: transaction.annotation(Transaction.userEvent),
  };
});

const keepCaretOutOfLineEnds = EditorState.transactionFilter.of((transaction) => {
  const { anchor, head } = transaction.newSelection.main;
  const outside = (position: number) =>
    splitsLineEnd(transaction.newDoc, position) ? position - 1 : position;
  if (outside(anchor) === anchor && outside(head) === head) return transaction;
  const { goalColumn } = transaction.newSelection.main;
  const range = EditorSelection.range(outside(anchor), outside(head), goalColumn);
  return [transaction, { selection: EditorSelection.create([range]), sequential: true }];
});

// Filters run last to first.
export const exactLineEnds = [
  EditorState.lineSeparator.of("\n"),
  lastLineEnd,
  keepCaretOutOfLineEnds,
  deleteWholeLineEnds,
];
