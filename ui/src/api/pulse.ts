// Following the workspace's revision, the running jobs and any damage. The desktop window polls for
// them, and a server pushes them.

import { create } from "zustand";
import { isServed, onPushed } from "../platform";
import type { Poll, Present, Pushed, Revision } from "./bindings";
import { call } from "./call";
import { setRunningJobs } from "./jobs";
import { rereadAfterReading, rereadSamples, rereadWholeSet } from "./queries";
import { markSeen } from "./seen";

const POLL_MS = 250;
/**
 * How often scores and counts are read again while all that changes is other people's edits, or
 * scores catching up.
 */
const WHOLE_SET_MS = 2000;
/** How often the screen takes in new readings while images are being read. */
const READING_MS = 1000;

/** The state of the workspace that the window shows. */
type Shown = Pick<Poll, "revision" | "lagging">;
const NOTHING_SHOWN: Shown = { revision: null, lagging: 0 };

const useRevisionStore = create<Shown>(() => NOTHING_SHOWN);
const useDamageStore = create<Pick<Poll, "damage">>(() => ({ damage: null }));
export const usePresent = create<{ present: Present[] }>(() => ({ present: [] }));
/** The latest that is known of a served workspace. */
let latest: Poll | null = null;
/** Whether what is about single samples has been read again for all that was pushed. */
let areSamplesShown = false;
let rereads = 0;
let refreshes = 0;
let shownAt = 0;
let shownReadings = { revision: 0, at: -Infinity };

/** The damage that a check of the whole workspace file has found. */
export function useDamage(): Poll["damage"] {
  return useDamageStore((state) => state.damage);
}

/**
 * The revision of the workspace that the window shows. It is a new object after every change, and
 * also as scores catch up with one. `isSameRevision` tells those two apart.
 */
export function useRevision(): Revision | null {
  return useRevisionStore((state) => state.revision);
}

export function isSameRevision(one: Revision | null, other: Revision | null): boolean {
  return (
    one?.last_batch === other?.last_batch &&
    one?.published === other?.published &&
    one?.merges === other?.merges
  );
}

function isShown({ revision, lagging }: Shown): boolean {
  const shown = useRevisionStore.getState();
  return isSameRevision(revision, shown.revision) && lagging === shown.lagging;
}

async function showSamples(revision: Revision | null, edited: string[] | null): Promise<void> {
  await rereadSamples(edited && new Set(edited));
  markSeen(revision);
}

async function show({ revision, lagging }: Shown, withSamples = true): Promise<void> {
  if (!isShown({ revision, lagging })) useRevisionStore.setState({ revision, lagging });
  shownAt = performance.now();
  areSamplesShown = true;
  rereads += 1;
  try {
    await Promise.all([withSamples && showSamples(revision, null), rereadWholeSet()]);
  } finally {
    rereads -= 1;
  }
}

/** Keeps a poll, unless a later one has overtaken it on the way. */
function keep(poll: Poll): Poll {
  const [known, told] = [latest?.revision, poll.revision];
  const isOvertaken =
    known && told && known.merges === told.merges && known.published > told.published;
  if (isServed && !isOvertaken) latest = poll;
  return poll;
}

/** Shows a change that this window has just made, without waiting for the next poll. */
export async function refresh(): Promise<void> {
  refreshes += 1;
  const pulse = await call("pulse", null).catch(() => null);
  refreshes -= 1;
  await show(pulse ? keep(pulse) : NOTHING_SHOWN);
}

/** Whether this window has made a change, and the screen has not yet begun to be read again. */
export const isRefreshing = () => refreshes > 0;

function shouldShow(polled: Shown): boolean {
  if (isShown(polled)) return false;
  const onlyCountsDown =
    polled.lagging > 0 && isSameRevision(polled.revision, useRevisionStore.getState().revision);
  const canWait = onlyCountsDown || (isServed && areSamplesShown);
  return !canWait || performance.now() - shownAt > WHOLE_SET_MS;
}

/** Shows what the reader has stored since it was last shown. */
async function showReadings(readings: number): Promise<void> {
  const isTooSoon = performance.now() - shownReadings.at < READING_MS;
  if (readings === shownReadings.revision || isTooSoon) return;
  // Nothing is shown again until this reread has ended.
  shownReadings = { revision: readings, at: Infinity };
  await rereadAfterReading().finally(() => (shownReadings.at = performance.now()));
}

function take({ jobs, damage, readings, ...polled }: Poll): void {
  setRunningJobs(jobs);
  if (damage?.message.en !== useDamageStore.getState().damage?.message.en)
    useDamageStore.setState({ damage });
  // A reread must finish first, or slow queries would never end while changes keep coming.
  if (shouldShow(polled) && rereads === 0) void show(polled, !(isServed && areSamplesShown));
  void showReadings(readings);
}

/** Polls once. `watchPulse` follows everything by itself; call this only to see a new job at once. */
export async function poll(): Promise<void> {
  take(keep(await call("pulse", null)));
}

/** Shows the samples that were edited at once, and leaves the rest to `take`. */
function takePushed({ poll, edited, present }: Pushed): void {
  if (JSON.stringify(present) !== JSON.stringify(usePresent.getState().present))
    usePresent.setState({ present });
  // After a gap the server may be another, with a workspace that was restored meanwhile.
  if (edited === null) latest = null;
  if (keep(poll) !== latest || isShown(poll)) return;
  if (edited === null) areSamplesShown = false;
  else if (areSamplesShown && edited.length > 0) void showSamples(poll.revision, edited);
  take(poll);
}

onPushed((pushed) => takePushed(pushed as Pushed));

/** Follows jobs, and changes made from outside the window, for as long as it is open. */
export async function watchPulse(): Promise<void> {
  // What was pushed is only looked at again, for the rereads that were put off.
  if (latest) take(latest);
  // A poll that fails is simply tried again; the queries report what is wrong.
  else await poll().catch(() => undefined);
  setTimeout(() => void watchPulse(), POLL_MS);
}
