// The drafts of the open workspace: one for each text field that has been shown.

import { useEffect, useSyncExternalStore } from "react";
import { call, setPendingSave, write, type SampleView } from "../../api";
import { toastError, useSession } from "../../state";
import { Draft, type DraftState, type StoredField } from "./Draft";

/** Identifies a text field that saves itself. `name` is the field's name in the history. */
export type TextField = {
  sample: string;
  name: "label" | "note" | `attribute:${string}`;
  /** Makes `note` the note on that run's verdict. */
  run?: string;
  /** Makes `label` that region's content, and an attribute that region's. */
  region?: string;
};

const attributeOf = (name: string) => name.slice("attribute:".length);

export const fieldKey = ({ sample, name, run, region }: TextField) =>
  JSON.stringify([sample, name, run, region]);

export function storedText(view: SampleView, { name, run, region }: TextField): string | null {
  const owner = region === undefined ? view : view.regions.find(({ id }) => id === region);
  if (!owner) return null;
  if ("content" in owner && name === "label") return owner.content;
  if (run !== undefined) return view.runs[run]?.note ?? "";
  if (name === "label" || name === "note") return view[name];
  return new Map(Object.entries(owner.attributes)).get(attributeOf(name)) ?? "";
}

function storedField(field: TextField): StoredField {
  const { sample, name, run, region } = field;
  return {
    async save(text, seen, gesture, taken) {
      if (name === "label") {
        const request = { sample, region, label: text, seen, gesture, reason: taken?.reason };
        await write(taken ? "take_label" : "save_label", request, { refresh: "background" });
      } else {
        const value = text || null;
        const fields =
          name === "note" ? { run, note: value } : { attributes: { [attributeOf(name)]: value } };
        const request = { edit: { sample, region, ...fields }, seen: seen ?? "", gesture };
        await write("save_field", request, { refresh: "background" });
      }
    },
    async read() {
      const view = await call("sample", { id: sample });
      const inConflict = view.conflicts.some(
        (it) =>
          it.field === (region !== undefined && name === "label" ? "content" : name) &&
          it.run === (run ?? null) &&
          it.region === (region ?? null),
      );
      return { text: storedText(view, field), inConflict };
    },
  };
}

// Drafts are kept while the workspace is open, because a cached query may be older than what was
// typed.
const drafts = new Map<string, Draft>();
const unsaved = new Map<Draft, TextField>();

useSession.subscribe((session, before) => {
  if (session.workspace === before.workspace) return;
  for (const draft of unsaved.keys()) draft.discard();
  drafts.clear();
});

function reportSaves(draft: Draft, field: TextField) {
  let reported = draft.state.status;
  draft.subscribe(() => {
    const { status, error } = draft.state;
    if (status === reported) return;
    reported = status;
    if (status === "failed") toastError(error);
    if (status === "saved") unsaved.delete(draft);
    else unsaved.set(draft, field);
    setPendingSave(draft, status === "saved" ? null : { status, flush: () => draft.flush() });
  });
}

/** The field's one draft. `stored` is used only the first time it is asked for. */
export function draftOf(field: TextField, stored: string | null): Draft {
  let draft = drafts.get(fieldKey(field));
  if (!draft) {
    draft = new Draft(stored, storedField(field));
    drafts.set(fieldKey(field), draft);
    reportSaves(draft, field);
  }
  return draft;
}

export async function saveDraftsOf(sample: string): Promise<void> {
  await Promise.all(
    [...unsaved].filter(([, field]) => field.sample === sample).map(([draft]) => draft.flush()),
  );
}

/**
 * The field's draft and its state. `source` is the response that `stored` came in: a new response
 * makes the draft check core again, even if the text is the same.
 */
export function useDraft(
  field: TextField,
  stored: string | null,
  source?: unknown,
): [Draft, DraftState] {
  const draft = draftOf(field, stored);
  useEffect(() => void draft.notice(stored), [draft, stored, source]);
  return [draft, useSyncExternalStore(draft.subscribe, () => draft.state)];
}
