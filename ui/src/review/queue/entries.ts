import type { Listed, Query } from "../../api";

/** `left` is true once the sample would no longer be listed. */
export type Entry = Listed & { left: boolean; done: boolean };

const byId = (list: readonly Listed[]) => new Map(list.map((listed) => [listed.id, listed]));

/**
 * The snapshot's samples in the snapshot's order, as they are now. `everything` has the statuses of
 * those that `live` has dropped.
 */
export function entriesOf(
  query: Query,
  snapshot: readonly Listed[],
  live: readonly Listed[],
  everything: readonly Listed[],
): Entry[] {
  const [listed, known] = [byId(live), byId(everything)];
  // The other queues list something to put right, which approving alone does not do.
  const doneByStatus = (query.queue ?? "all") === "all";
  return snapshot.map(({ id, ...then }) => {
    const now = listed.get(id);
    const { status } = now ?? known.get(id) ?? then;
    const done = doneByStatus ? status !== "unreviewed" : !now;
    return { id, status, reason: now?.reason ?? null, left: !now, done };
  });
}

export const sameOrder = (a: readonly Listed[], b: readonly Listed[]) =>
  a.length === b.length && a.every(({ id }, index) => id === b[index]?.id);
