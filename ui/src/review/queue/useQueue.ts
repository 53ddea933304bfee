import { useEffect, useLayoutEffect, useMemo } from "react";
import { create } from "zustand";
import { call, useOperation, type Listed, type Place, type Query } from "../../api";
import { setReviewSample, useNavigation, useSession } from "../../state";
import { entriesOf, isRanked, liveQuery, sameOrder } from "./entries";

interface Snapshot {
  query: Query | null;
  listed: readonly Listed[];
  /** A query made here, for which the sample on screen gives way if it is not listed. */
  narrowed: Query | null;
  /** The samples that were last seen with no doubt left. */
  cleared: ReadonlySet<string>;
}

const NONE: Snapshot = { query: null, listed: [], narrowed: null, cleared: new Set() };

// Outside the screen, so that a look at the leaderboard does not reshuffle the queue either.
const useSnapshot = create(() => NONE);
useSession.subscribe((session, before) => {
  if (session.workspace !== before.workspace) useSnapshot.setState(NONE);
});

/** Lists the queue anew, staying on the current sample if it is still in it. */
export function requery(query: Query): void {
  const reviewQuery = { ...query };
  useSnapshot.setState({ narrowed: reviewQuery });
  useNavigation.setState({ reviewQuery });
}

function takeSnapshot(query: Query, listed: readonly Listed[]) {
  const { reviewSample } = useNavigation.getState();
  const givesWay =
    useSnapshot.getState().narrowed === query && !listed.some(({ id }) => id === reviewSample);
  if (givesWay) setReviewSample(null);
  useSnapshot.setState({ query, listed, cleared: NONE.cleared });
}

export function setCleared(sample: string, isCleared: boolean): void {
  const cleared = new Set(useSnapshot.getState().cleared);
  if (cleared.has(sample) === isCleared) return;
  if (isCleared) cleared.add(sample);
  else cleared.delete(sample);
  useSnapshot.setState({ cleared });
}

/** Forgets the status that a suspect was listed with, so that deciding the same again counts as done. */
export function noteDecision(sample: string): void {
  const { query, listed } = useSnapshot.getState();
  if (query?.queue !== "suspects") return;
  useSnapshot.setState({
    listed: listed.map((it) => (it.id === sample ? { ...it, status: "unreviewed" } : it)),
  });
}

let lastPlace: Promise<unknown> = Promise.resolve();

/** One write at a time, so an older place never lands on a newer. Losing one is no loss of work. */
function rememberPlace(place: Place) {
  lastPlace = lastPlace.then(() => call("set_place", place)).catch(() => undefined);
}

export type ReviewQueue = ReturnType<typeof useQueue>;

/** The queue in the order it had when it was opened, and the reviewer's place in it. */
export function useQueue() {
  const query = useNavigation((state) => state.reviewQuery);
  const chosen = useNavigation((state) => state.reviewSample);
  const snapshot = useSnapshot();
  const ready = snapshot.query === query;
  const wanted = !ready || snapshot.listed.length === 0;
  const ranked = isRanked(query);
  const listing = useOperation("list", query, { enabled: wanted || !ranked });
  const live = useOperation("list", liveQuery(query));

  const fresh = listing.isStale ? undefined : listing.data;
  useLayoutEffect(() => {
    if (wanted && fresh) takeSnapshot(query, fresh);
  }, [wanted, fresh, query]);

  // Another queue's rows would be mistaken for this one's while it is being ranked.
  const listed = snapshot.query?.queue === query.queue ? snapshot.listed : NONE.listed;
  const now = (ready && live.data) || listed;
  const outdated = useMemo(() => ranked || !sameOrder(listed, now), [ranked, listed, now]);
  const everything = useOperation("list", { queue: "all" }, { enabled: outdated }).data;
  const entries = useMemo(
    () =>
      entriesOf(
        snapshot.query ?? {},
        listed,
        now,
        (outdated && everything) || [],
        snapshot.cleared,
      ),
    [snapshot, listed, now, outdated, everything],
  );

  const current = chosen ?? (ready ? entries[0]?.id : null) ?? null;
  const index = useMemo(() => entries.findIndex(({ id }) => id === current), [entries, current]);

  useEffect(() => {
    if (ready) rememberPlace({ query, sample: current });
  }, [ready, query, current]);

  /** False when there is no sample at `position`. */
  function goTo(position: number): boolean {
    const entry = entries[position];
    if (entry) setReviewSample(entry.id);
    return entry !== undefined;
  }

  return {
    query,
    entries,
    current,
    index,
    ready,
    outdated,
    error: listing.error,
    retry: listing.refetch,
    goTo,
  };
}
