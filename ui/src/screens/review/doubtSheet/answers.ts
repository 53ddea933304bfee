// What the sheet's keys do. An answer shows at once and is stored in its turn, so no key waits for a write.

import { enqueueWrites, untilStored, write } from "../../../api";
import type { Convention, DoubtAnswer, DoubtState, ListedDoubt } from "../../../api";
import { currentText } from "../../../i18n";
import { saveDraftsOf } from "../../../shared/editor";
import { stepHistory } from "../../../shared/undo/undo";
import { setReviewSample, showScreen, toast, toastError, wantDoubt } from "../../../state";
import { selectRegion } from "../page/state";
import { idOf, isOpen, openDoubts, stateOf } from "./rows";
import { moveTo, useSheet, whileAnswering } from "./store";
import { strings } from "./strings";

export function currentRow() {
  const { rows, cursor } = useSheet.getState();
  return rows[cursor];
}

/** The current row's doubt or, in a group, the one that is chosen in its wall. */
const currentDoubt = () => currentRow()?.doubts[useSheet.getState().member];

function store(doubts: ListedDoubt[], answer: DoubtAnswer, state: DoubtState) {
  const { states, answered, cursor } = useSheet.getState();
  const entries = doubts.map((doubt) => [idOf(doubt), state] as const);
  useSheet.setState({ states: new Map([...states, ...entries]), answered: [...answered, cursor] });
  const reason = doubts[0] && answer !== "dismiss" ? currentText(doubts[0].reason) : "";
  const send = async () => {
    await Promise.all(doubts.map(({ sample }) => saveDraftsOf(sample)));
    await write("answer_doubts", { doubts, answer, reason }, { refresh: "background" });
  };
  // After a failure the doubts are read as open again, which takes the cursor back to them.
  void whileAnswering((finish) =>
    enqueueWrites(() => untilStored(send).catch(toastError).finally(finish)),
  );
}

function advance() {
  const { rows, cursor, states } = useSheet.getState();
  const next = rows.findIndex((row, index) => index > cursor && isOpen(row, states));
  useSheet.setState({ leftOut: new Set() });
  // Past the last row, the cursor waits for the next that is listed.
  moveTo(next < 0 ? rows.length : next);
}

export function adopt(convention: Convention): void {
  const text = currentText(strings);
  const undo = { label: text.undo, run: () => stepHistory("undo") };
  enqueueWrites(async () => {
    const adopted = write("adopt_convention", convention, { refresh: "background" });
    await adopted.then(
      () => toast(text.adopted(text.conventions[convention]), { action: undo }),
      toastError,
    );
  });
}

/** Answers the current row: its doubt, or all of its group that are open and not left out. */
export function answerRow(answer: "accept" | "dismiss"): void {
  const { states, leftOut } = useSheet.getState();
  const text = currentText(strings);
  const row = currentRow();
  if (!row) return;
  if (!isOpen(row, states)) return toast(text.answeredAlready);
  const doubts = openDoubts(row, states).filter((doubt) => !leftOut.has(idOf(doubt)));
  const [first] = doubts;
  if (answer === "accept" && first?.alternative === null) return toast(text.nothingToAccept);
  if (first) store(doubts, answer, answer === "accept" ? "corrected" : "dismissed");
  const convention = first?.convention;
  if (answer === "dismiss" && convention && row.group_id !== null) {
    const action = {
      label: text.ignore(text.conventions[convention]),
      run: () => adopt(convention),
    };
    toast(text.dismissedGroup(doubts.length), { action });
  }
  advance();
}

export function startEditing(): void {
  const doubt = currentDoubt();
  if (!doubt) return;
  const isEditable =
    doubt.alternative !== null && stateOf(doubt, useSheet.getState().states) === "open";
  if (isEditable) useSheet.setState({ editing: doubt });
  else openSample();
}

/** Stores what was typed for the span from `from` to `to`. */
export function finishEditing(replace: { from: number; to: number; text: string }): void {
  const { editing, typed } = useSheet.getState();
  if (!editing) return;
  useSheet.setState({ editing: null, typed: new Map(typed).set(idOf(editing), replace.text) });
  store([editing], { replace }, "corrected");
  const row = currentRow();
  if (row && !isOpen(row, useSheet.getState().states)) advance();
}

export function moveInWall(by: number): void {
  const last = (currentRow()?.doubts.length ?? 1) - 1;
  useSheet.setState(({ member }) => ({ member: Math.max(0, Math.min(last, member + by)) }));
}

export function toggleLeftOut(): void {
  const doubt = currentDoubt();
  if (!doubt) return;
  const leftOut = new Set(useSheet.getState().leftOut);
  if (!leftOut.delete(idOf(doubt))) leftOut.add(idOf(doubt));
  useSheet.setState({ leftOut });
}

export function openSample(): void {
  const doubt = currentDoubt();
  if (!doubt) return;
  wantDoubt(doubt.sample, doubt.key);
  if (doubt.region) selectRegion(doubt.sample, doubt.region);
  setReviewSample(doubt.sample);
  showScreen("review");
}
