// Every change that reviewing makes. Each names its sample when the key is pressed, then waits its
// turn and reads what it needs afresh, so fast keys apply in order however far the screen lags.

import { call, refresh, type EditLine, type SampleView } from "../api";
import { toastError } from "../components";
import { draftOf, flushDraftsOf, focusField, storedText, type TextField } from "../editor";
import { trackWrite } from "../state";

let lastAction: Promise<unknown> = Promise.resolve();

/** Runs `action` after the earlier ones, and after saving what was typed: marks remember the label. */
export function inTurn(sample: string, action: () => Promise<unknown>, after?: () => void): void {
  const turn = lastAction
    .then(() => flushDraftsOf(sample))
    .then(action)
    .catch(toastError)
    .then(after);
  lastAction = turn;
  void trackWrite(turn).then(() => (lastAction === turn ? refresh() : undefined));
}

type Fields = Omit<EditLine, "sample">;

const send = (sample: string, edits: Fields[]) =>
  call("edit", { edits: edits.map((fields) => ({ sample, ...fields })), gesture: null });

export const readSample = (id: string) => call("sample", { id });

/** The sample as it is stored, and its label's draft brought up to date with that. */
export async function readLabel(sample: string) {
  const view = await readSample(sample);
  const draft = draftOf({ sample, name: "label" }, view.label);
  await draft.notice(view.label);
  return { view, draft };
}

/** Saves `next`, which was worked out from `label`. False, with nothing changed, if the label has moved on. */
export async function rewriteLabel(sample: string, label: string, next: string, reason?: string) {
  const { draft } = await readLabel(sample);
  return draft.rewrite(label, next, reason);
}

export function edit(sample: string, fields: Fields): void {
  inTurn(sample, () => send(sample, [fields]));
}

function editFrom(sample: string, choose: (view: SampleView) => Fields[]): void {
  inTurn(sample, async () => {
    const edits = choose(await readSample(sample));
    if (edits.length > 0) await send(sample, edits);
  });
}

export function setMark(sample: string, run: string, dimension: string, mark: number | null): void {
  edit(sample, { run, dimension_scores: { [dimension]: mark } });
}

export function clearOverride(sample: string, run: string): void {
  edit(sample, { run, dimension_scores: null, error_tags: null, confirm: null });
}

export function toggleTag(sample: string, run: string, tag: string): void {
  editFrom(sample, (view) => {
    const tags = view.runs[run]?.error_tags ?? [];
    return [
      { run, error_tags: tags.includes(tag) ? tags.filter((it) => it !== tag) : [...tags, tag] },
    ];
  });
}

export function confirmStale(sample: string): void {
  editFrom(sample, (view) =>
    Object.keys(view.runs)
      .filter((run) => view.runs[run]?.stale)
      .map((run) => ({ run, confirm: true })),
  );
}

export function restore(sample: string, editId: string): void {
  inTurn(sample, () => call("restore", { sample, edit: editId }));
}

export function startTyping(field: TextField): void {
  focusField(field, (typed) =>
    inTurn(field.sample, async () => {
      const draft = draftOf(field, storedText(await readSample(field.sample), field));
      // Where the caret would have been.
      await draft.replace((text) => (field.name === "label" ? typed + text : text + typed));
    }),
  );
}
