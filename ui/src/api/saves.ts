// The guard on unsaved work: typing and writes that are not stored yet. Undoing, leaving a screen
// and closing the window all wait for them.

import { create } from "zustand";

export type SaveStatus = "saved" | "saving" | "failed";

export interface PendingSave {
  status: "saving" | "failed";
  /** Saves now. Rejects if the text is still not stored. */
  flush: () => Promise<unknown>;
}

const useSaves = create<{ pending: ReadonlyMap<unknown, PendingSave> }>(() => ({
  pending: new Map(),
}));

/** Records that `owner` holds work that is not stored yet. Null clears the record. */
export function setPendingSave(owner: unknown, save: PendingSave | null): void {
  const pending = new Map(useSaves.getState().pending);
  if (save) pending.set(owner, save);
  else pending.delete(owner);
  useSaves.setState({ pending });
}

/** Counts a promise as unsaved work until it ends. The caller reports its failure. */
export function countAsUnsaved<Result>(write: Promise<Result>): Promise<Result> {
  setPendingSave(write, { status: "saving", flush: () => Promise.allSettled([write]) });
  return write.finally(() => setPendingSave(write, null));
}

/** Stores everything that has been typed. Resolves to false if some of it could not be. */
export async function flushPendingSaves(): Promise<boolean> {
  const saves = [...useSaves.getState().pending.values()];
  const results = await Promise.allSettled(saves.map((save) => save.flush()));
  return results.every((result) => result.status === "fulfilled");
}

export const hasUnsavedWork = () => useSaves.getState().pending.size > 0;

/** Whether a save is in progress. One that has failed does not count. */
export const isSaving = () =>
  [...useSaves.getState().pending.values()].some((save) => save.status === "saving");

export function useSaveStatus(): SaveStatus {
  return useSaves(({ pending }) => {
    if (pending.size === 0) return "saved";
    return [...pending.values()].some((save) => save.status === "failed") ? "failed" : "saving";
  });
}
