import type { Listed, Query } from "../../api";

/** `left` is true once the sample would no longer be listed. */
export type Entry = Listed & { left: boolean; done: boolean };

const byId = (list: readonly Listed[]) => new Map(list.map((listed) => [listed.id, listed]));

/** Ranking reads every label or prediction, so it is done only when asked for. */
export const isRanked = ({ queue }: Query) =>
  queue === "suspects" || queue === "unlabelled" || queue === "verdicts";

/** A cheap query that follows the edits to the samples of `query`. */
export function liveQuery(query: Query): Query {
  if (!isRanked(query)) return query;
  if (query.queue === "verdicts") return { queue: "all" };
  const flag = query.queue === "unlabelled" ? "unlabelled" : "labelled";
  return { queue: "all", filter: { flags: [flag] } };
}

/**
 * The snapshot's samples in the snapshot's order, as they are now. `everything` has the statuses of
 * those that `live` has dropped, and `cleared` those that have no doubt left.
 */
export function entriesOf(
  query: Query,
  snapshot: readonly Listed[],
  live: readonly Listed[],
  everything: readonly Listed[],
  cleared: ReadonlySet<string> = new Set(),
): Entry[] {
  const [listed, known] = [byId(live), byId(everything)];
  const { queue = "all" } = query;
  return snapshot.map(({ id, ...then }) => {
    const now = listed.get(id);
    const { status } = now ?? known.get(id) ?? then;
    const reason = (isRanked(query) ? then : now)?.reason ?? null;
    const left = !now || ((queue === "suspects" || queue === "verdicts") && cleared.has(id));
    // A suspect may have come with a status. The other queues list something to put right, which
    // approving alone does not do.
    const decided =
      queue === "suspects"
        ? status !== then.status && status !== "unreviewed"
        : status === "rejected" && isRanked(query);
    const done = queue === "all" ? status !== "unreviewed" : left || decided;
    return { id, status, reason, left, done };
  });
}

export const sameOrder = (a: readonly Listed[], b: readonly Listed[]) =>
  a.length === b.length && a.every(({ id }, index) => id === b[index]?.id);
