// The review queue that is open, and moves within it. Core keeps the queue in the order that it had
// when it was opened, and the window reads only the pages in view.

import {
  call,
  operationOptions,
  queryClient,
  callCancellable,
  SerialQueue,
  toCallError,
  write,
  type CallError,
  type Revision,
  type Query,
  type QueueEvent,
  type QueuePage,
} from "../../api";
import { useConnection } from "../../platform";
import {
  createWorkspaceStore,
  setReviewQuery,
  setReviewSample,
  toastError,
  useNavigation,
} from "../../state";
import { isWithOthers, whereaboutsTold } from "./presence";

export const PAGE_SIZE = 64;

export interface OpenQueue {
  query: Query;
  /** Core's number for it. */
  queue: number;
  /** The page that came with it when it was opened. */
  page: QueuePage;
  revision: Revision | null;
  /** The samples that were last seen with no doubt left. */
  cleared: Set<string>;
}

interface State {
  opened: OpenQueue | null;
  opening: { query: Query; stop: AbortController; steps: number } | null;
  failed: { query: Query; error: CallError } | null;
  /**
   * The query that `requery` last made. If the sample on screen is not in its result, the queue
   * starts from its top.
   */
  narrowed: Query | null;
  /** The current sample's index in the open queue, or -1 if it is not in the queue. */
  located: { sample: string; index: number } | null;
}

// The state outlives the Review screen, so that visiting another screen does not reorder the queue.
export const useOpenQueue = createWorkspaceStore<State>({
  opened: null,
  opening: null,
  failed: null,
  narrowed: null,
  located: null,
});

/**
 * Whether the queue is ranked. Ranking reads every label or prediction, so it is done only when
 * asked for.
 */
export const isRanked = ({ queue }: Query) =>
  queue === "suspects" || queue === "unlabelled" || queue === "drafts" || queue === "verdicts";

export const pageOf = (index: number) => Math.floor(Math.max(index, 0) / PAGE_SIZE);

const pageRequest = (queue: number, page: number) => ({
  queue,
  start: page * PAGE_SIZE,
  count: PAGE_SIZE,
});

export const pageOptions = (queue: number, page: number) =>
  operationOptions("queue_page", pageRequest(queue, page));

/** Caches a page and marks it stale, since an edit may have been stored while it was loading. */
function cachePage(queue: number, index: number, page: QueuePage) {
  const { queryKey } = pageOptions(queue, pageOf(index));
  queryClient.setQueryData(queryKey, page);
  void queryClient.invalidateQueries({ queryKey });
}

const cachedEntry = (queue: number, index: number) =>
  queryClient.getQueryData(pageOptions(queue, pageOf(index)).queryKey)?.entries[index % PAGE_SIZE];

/**
 * The open queue if it is of the kind that `query` asks for. Another queue's rows must not be shown
 * while this one is being ranked.
 */
export const queueShownFor = (opened: OpenQueue | null, query: Query) =>
  opened?.query.queue === query.queue ? opened : null;

function shownQueue() {
  return queueShownFor(useOpenQueue.getState().opened, useNavigation.getState().reviewQuery);
}

/** Lists the queue anew, staying on the current sample if it is still in it. */
export function requery(query: Query): void {
  const reviewQuery = { ...query };
  useOpenQueue.setState({ narrowed: reviewQuery });
  useNavigation.setState({ reviewQuery });
}

export async function openQueue(query: Query, revision: Revision | null): Promise<void> {
  const earlier = useOpenQueue.getState().opening;
  if (earlier?.query === query) return;
  earlier?.stop.abort();
  const opening = { query, stop: new AbortController(), steps: 0 };
  const isWanted = () => useOpenQueue.getState().opening === opening;
  useOpenQueue.setState({ opening, failed: null });
  try {
    const asked = useNavigation.getState().reviewSample;
    const request = { query, sample: asked, page_size: PAGE_SIZE };
    const { queue, position, page } = await callCancellable(
      "open_queue",
      request,
      opening.stop.signal,
    );
    const sample = useNavigation.getState().reviewSample;
    const stayed = sample === asked || sample === null;
    const index = stayed ? position : await call("queue_position", { queue, sample });
    if (!isWanted()) return;
    cachePage(queue, position ?? 0, page);
    if (index === null && useOpenQueue.getState().narrowed === query) setReviewSample(null);
    targetIndex = null;
    useOpenQueue.setState({
      opened: { query, queue, page, revision, cleared: new Set() },
      opening: null,
      located: sample === null ? null : { sample, index: index ?? -1 },
    });
    if (opening.steps !== 0) step(opening.steps);
  } catch (error) {
    if (isWanted())
      useOpenQueue.setState({ opening: null, failed: { query, error: toCallError(error) } });
  }
}

/** Finds a sample that was reached from outside the queue. */
export async function locate(opened: OpenQueue, sample: string): Promise<void> {
  const index = await call("queue_position", { queue: opened.queue, sample }).catch(() => null);
  if (shownQueue() === opened && useNavigation.getState().reviewSample === sample)
    useOpenQueue.setState({ located: { sample, index: index ?? -1 } });
}

/** A sample's index in the open queue. Undefined until it has been located. */
export const indexOf = (sample: string | null, located: State["located"]) =>
  sample === null ? 0 : located?.sample === sample ? located.index : undefined;

/** The position that is being moved to, while its page loads. */
let targetIndex: number | null = null;

/** How many moves wait for core to say where they lead. */
let pendingMoves = 0;

function countAsMoving<Result>(move: Promise<Result>): Promise<Result> {
  pendingMoves++;
  return move.finally(() => pendingMoves--);
}

/** Whether a move has been asked for whose sample is not known yet. */
export const isMoving = () =>
  targetIndex !== null || pendingMoves > 0 || Boolean(useOpenQueue.getState().opening?.steps);

const currentIndex = () =>
  targetIndex ?? indexOf(useNavigation.getState().reviewSample, useOpenQueue.getState().located);

/** Moves to the sample at `index`. False when there is none. */
export function goTo(index: number): boolean {
  const opened = shownQueue();
  if (!opened || index < 0 || index >= opened.page.total) return false;
  const { queue } = opened;
  const entry = cachedEntry(queue, index);
  targetIndex = entry ? null : index;
  if (entry) {
    useOpenQueue.setState({ located: { sample: entry.id, index } });
    setReviewSample(entry.id);
    return true;
  }
  call("queue_page", pageRequest(queue, pageOf(index))).then(
    (page) => {
      cachePage(queue, index, page);
      if (targetIndex !== index || shownQueue() !== opened) return;
      // A queue that is listed in two parts may turn out shorter than it first said.
      if (!goTo(Math.min(index, page.total - 1))) targetIndex = null;
    },
    (error: unknown) => {
      targetIndex = null;
      toastError(error);
    },
  );
  return true;
}

/**
 * Moves by `by` samples. False at either end of the queue. A move that is made while the queue
 * loads is applied afterwards.
 */
export function step(by: number): boolean {
  const opened = shownQueue();
  const index = currentIndex();
  const { opening } = useOpenQueue.getState();
  const sample = useNavigation.getState().reviewSample;
  if (opened && index !== undefined) return goTo(index + by);
  if (opened && sample !== null) void countAsMoving(locate(opened, sample).then(() => step(by)));
  else if (opening && !isRanked(opening.query)) opening.steps += by;
  return true;
}

/** Moves to the position that core answers with. False when it finds none. */
async function askAndGoTo(ask: () => Promise<number | null>): Promise<boolean> {
  // A move that waited for the server would come long after its key.
  if (useConnection.getState().status !== "connected") return true;
  const found = await countAsMoving(whereaboutsTold().then(ask));
  return found !== null && goTo(found);
}

/** Moves to the next sample that is not done, and not someone else's. False when every other sample is done. */
export async function goToNextUndone(from = currentIndex() ?? -1): Promise<boolean> {
  const opened = shownQueue();
  if (!opened) return true;
  const { queue } = opened;
  let index = from + 1;
  while (cachedEntry(queue, index)?.done) index++;
  if (cachedEntry(queue, index) && !isWithOthers()) return goTo(index);
  return askAndGoTo(() => call("next_open", { queue, position: from < 0 ? null : from }));
}

/**
 * Moves to the next screen of `size` samples that has work and nobody else on it. False when
 * every other screen is done.
 */
export async function goToFreeScreen(after: number, size: number): Promise<boolean> {
  const opened = shownQueue();
  if (!opened) return true;
  return askAndGoTo(() => call("next_free_screen", { queue: opened.queue, after, size }));
}

/** Moves on after a decision: to the next sample, or among other people to the next of one's own. */
export function advance(onEnd: () => void): void {
  if (isWithOthers()) goToNextUndone().then((hasMoved) => hasMoved || onEnd(), toastError);
  else if (!step(1)) onEnd();
}

// A server that has restarted no longer has the queue.
useConnection.subscribe(({ opened: connections }, before) => {
  const { opened } = useOpenQueue.getState();
  if (!opened || connections === before.opened) return;
  call("queue_position", { queue: opened.queue, sample: "" }).catch(() =>
    setReviewQuery({ ...useNavigation.getState().reviewQuery }),
  );
});

const queueEvents = new SerialQueue();

/**
 * Tells core what happened to a sample in the queue. Events are sent in order. A failure is
 * ignored, since it loses no work.
 */
function recordEvent({ queue }: OpenQueue, sample: string, event: QueueEvent) {
  const send = async () => {
    await write("note_in_queue", { queue, sample, sighting: event }, { refresh: "none" });
    await queryClient.cancelQueries({ queryKey: ["queue_page"] });
    void queryClient.invalidateQueries({ queryKey: ["queue_page"] });
  };
  queueEvents.enqueue(send).catch(() => undefined);
}

export function setCleared(sample: string, isCleared: boolean): void {
  const opened = shownQueue();
  if (!opened || opened.cleared.has(sample) === isCleared) return;
  if (isCleared) opened.cleared.add(sample);
  else opened.cleared.delete(sample);
  recordEvent(opened, sample, isCleared ? "cleared" : "doubted");
}

/**
 * Records that a suspect was decided, so that it counts as done even if its status has not changed.
 */
export function noteDecision(sample: string): void {
  const opened = shownQueue();
  if (opened?.query.queue === "suspects") recordEvent(opened, sample, "decided");
}
