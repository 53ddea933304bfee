import { useQueries } from "@tanstack/react-query";
import { useEffect, useLayoutEffect } from "react";
import { SerialQueue, useRevision, write, type Bookmark } from "../../../api";
import { isServed } from "../../../platform";
import {
  goToNextUndone,
  indexOf,
  locate,
  openQueue,
  PAGE_SIZE,
  pageOf,
  pageOptions,
  queueShownFor,
  useOpenQueue,
  type OpenQueue,
} from "../../../shared/queue/openQueue";
import { isWithOthers, useWhereabouts } from "../../../shared/queue/presence";
import { setReviewSample, toastError, useNavigation } from "../../../state";

/** How far ahead of the reviewer entries are read, so that a held key never outruns them. */
const PREFETCH_ROWS = PAGE_SIZE / 2;
/**
 * How long after a move the place is stored, which is about the time that drawing it takes. It does
 * not wait for the frame itself, since a covered or busy window draws none.
 */
const BOOKMARK_DELAY_MS = 30;

let unwritten: Bookmark | null = null;
const placeWrites = new SerialQueue();

/**
 * Stores the reviewer's place. If several are waiting, only the latest is sent. A failure is
 * ignored, since it loses no work.
 */
function rememberPlace(place: Bookmark) {
  const sendLatest = () => {
    const latest = unwritten;
    unwritten = null;
    return latest && write("set_bookmark", latest, { refresh: "none" });
  };
  unwritten = place;
  placeWrites.enqueue(sendLatest).catch(() => undefined);
}

/** The entries from `first` to `last`, each undefined until it has loaded, and the queue's latest figures. */
export function useEntries(opened: OpenQueue | null, first: number, last: number) {
  const start = pageOf(first);
  const end = opened ? pageOf(Math.min(last, opened.page.total - 1)) + 1 : start;
  const numbers = Array.from({ length: end - start }, (_, at) => start + at);
  const pages = useQueries({
    queries: opened ? numbers.map((page) => pageOptions(opened.queue, page)) : [],
    combine: (results) => results.map(({ data }) => data),
  });
  return {
    entryAt: (index: number) => pages[pageOf(index) - start]?.entries[index % PAGE_SIZE],
    counts: pages.find((page) => page !== undefined) ?? opened?.page,
  };
}

export type ReviewQueue = ReturnType<typeof useQueue>;

/** The queue in the order it had when it was opened, and the reviewer's place in it. */
export function useQueue() {
  const query = useNavigation((state) => state.reviewQuery);
  const chosen = useNavigation((state) => state.reviewSample);
  const opened = useOpenQueue((state) => queueShownFor(state.opened, query));
  const error = useOpenQueue(({ failed }) => (failed?.query === query ? failed.error : null));
  const found = useOpenQueue((state) => indexOf(chosen, state.located));
  const ready = opened?.query === query;

  // An empty queue has no order to keep, so it is opened again whenever the workspace changes.
  const revision = useRevision();
  const wanted = !ready || (opened.page.total === 0 && opened.revision !== revision);
  useLayoutEffect(() => {
    if (wanted) void openQueue(query, revision);
  }, [wanted, query, revision, opened]);
  useEffect(() => {
    if (opened && chosen !== null && found === undefined) void locate(opened, chosen);
  }, [opened, chosen, found]);

  const index = opened && (ready || chosen !== null) ? (found ?? -1) : -1;
  const { entryAt, counts } = useEntries(opened, index - PREFETCH_ROWS, index + PREFETCH_ROWS);
  const current = chosen ?? entryAt(index)?.id ?? null;

  useEffect(() => {
    if (ready) setTimeout(() => rememberPlace({ query, sample: current }), BOOKMARK_DELAY_MS);
  }, [ready, query, current]);

  useWhereabouts(JSON.stringify([query.queue ?? "all", query.filter ?? {}]), current);
  // People who open the same queue would otherwise all start on its first sample.
  useEffect(() => {
    const isAtTheTop = useNavigation.getState().reviewSample === null;
    if (ready && isAtTheTop && isWithOthers()) goToNextUndone(-1).catch(toastError);
  }, [ready, opened]);
  // The address names the sample, also at the top of a queue, so that a link leads to the same one.
  useEffect(() => {
    if (isServed && ready && chosen === null && current !== null && !isWithOthers())
      setReviewSample(current);
  }, [ready, chosen, current]);

  return {
    query,
    opened,
    entryAt,
    total: counts?.total ?? 0,
    done: counts?.done ?? 0,
    outdated: counts?.outdated ?? false,
    unexamined: counts?.unexamined ?? 0,
    current,
    index,
    /** Whether the current sample may yet turn out to be in the queue. */
    locating: !ready || found === undefined,
    ready,
    error,
    retry: () => openQueue(query, revision),
  };
}
