// The revision up to which the person has been shown other people's edits. An edit is sent with it,
// so that core can tell a deliberate change from one that crossed someone else's.

import type { Revision } from "./bindings";

let seen: Revision | undefined;
/** While a queued write runs: what had been seen when its key was pressed. */
let seenAtKey: Revision | undefined;

export function markSeen(revision: Revision | null): void {
  seen = revision ?? undefined;
}

export const seenRevision = () => seenAtKey ?? seen;

/** Makes a task act on what has been seen by now, however long it waits for its turn. */
export function asSeenNow(task: () => Promise<void>): () => Promise<void> {
  const now = seen;
  return () => {
    seenAtKey = now;
    return task().finally(() => (seenAtKey = undefined));
  };
}
