// The edits that reviewing makes. Each takes its sample's id when the key is pressed, and reads the
// sample again when its turn in the queue comes. Fast keys therefore apply in order, however far
// the screen lags.

import { call, write, type EditLine, type SampleView } from "../../api";
import { draftOf, focusField, enqueueEdit, storedText, type TextField } from "../../shared/editor";

export type Fields = Omit<EditLine, "sample">;

export function sendEdits(sample: string, lines: Fields[]) {
  const edits = lines.map((fields) => ({ sample, ...fields }));
  return write("edit", { edits, gesture: null }, { refresh: "background" });
}

export const readSample = (id: string) => call("sample", { id });

/** The sample as it is stored, and the draft of its label or a region's content brought up to date with that. */
export async function readLabel(sample: string, region?: string) {
  const view = await readSample(sample);
  const field: TextField = { sample, name: "label", region };
  const draft = draftOf(field, storedText(view, field));
  await draft.notice(storedText(view, field));
  return { view, draft };
}

/**
 * Saves `next`, which is `label` with a model's text put into it. Changes nothing and returns false
 * if the text is no longer `label`.
 */
export async function rewriteLabel(
  sample: string,
  label: string,
  next: string,
  reason?: string,
  region?: string,
) {
  const { draft } = await readLabel(sample, region);
  return draft.rewrite(label, next, reason);
}

export function edit(sample: string, fields: Fields): void {
  enqueueEdit(sample, () => sendEdits(sample, [fields]));
}

/** Queues edits that are worked out from the sample as it is when their turn comes. */
export function editFrom(sample: string, choose: (view: SampleView) => Fields[]): void {
  enqueueEdit(sample, async () => {
    const edits = choose(await readSample(sample));
    if (edits.length > 0) await sendEdits(sample, edits);
  });
}

export function setMark(sample: string, run: string, dimension: string, mark: number | null): void {
  edit(sample, { run, dimension_scores: { [dimension]: mark } });
}

export function clearOverride(sample: string, run: string): void {
  edit(sample, { run, dimension_scores: null, error_tags: null, confirm: null });
}

export const toggled = (list: string[], item: string) =>
  list.includes(item) ? list.filter((it) => it !== item) : [...list, item];

export function toggleTag(sample: string, run: string, tag: string): void {
  editFrom(sample, (view) => [{ run, error_tags: toggled(view.runs[run]?.error_tags ?? [], tag) }]);
}

export function confirmStale(sample: string): void {
  editFrom(sample, (view) =>
    Object.keys(view.runs)
      .filter((run) => view.runs[run]?.stale)
      .map((run) => ({ run, confirm: true })),
  );
}

export function restore(sample: string, editId: string): void {
  enqueueEdit(sample, () => write("restore", { sample, edit: editId }, { refresh: "background" }));
}

export const firstWithContent = (view: SampleView) => view.regions.find((it) => it.kind !== null);

/**
 * Focuses a field. If the reviewer moves on before it appears, what they typed is still saved to
 * it.
 */
export function startTyping(field: TextField): void {
  focusField(field, (typed) =>
    enqueueEdit(field.sample, async () => {
      const view = await readSample(field.sample);
      // The sample may have turned out to be a page, whose text is in its regions.
      const region =
        field.name === "label" ? (field.region ?? firstWithContent(view)?.id) : field.region;
      const draft = draftOf({ ...field, region }, storedText(view, { ...field, region }));
      // Put the text where the caret would have been.
      await draft.replace((text) => (field.name === "label" ? typed + text : text + typed));
    }),
  );
}
