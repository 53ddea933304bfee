// The window's one poller. It follows the workspace's revision, the running jobs and any damage.

import { create } from "zustand";
import type { Poll, Revision } from "./bindings";
import { call } from "./call";
import { setRunningJobs } from "./jobs";
import { rereadAll, rereadAfterReading } from "./queries";

const POLL_MS = 250;
/** How often the screen is read again while all that changes is scores catching up. */
const CATCHING_UP_MS = 2000;
/** How often the screen takes in new readings while images are being read. */
const READING_MS = 1000;

/** The state of the workspace that the window shows. */
type Shown = Pick<Poll, "revision" | "lagging">;
const NOTHING_SHOWN: Shown = { revision: null, lagging: 0 };

const useRevisionStore = create<Shown>(() => NOTHING_SHOWN);
const useDamageStore = create<Pick<Poll, "damage">>(() => ({ damage: null }));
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

async function show({ revision, lagging }: Shown): Promise<void> {
  if (!isShown({ revision, lagging })) useRevisionStore.setState({ revision, lagging });
  shownAt = performance.now();
  rereads += 1;
  try {
    await rereadAll();
  } finally {
    rereads -= 1;
  }
}

/** Shows a change that this window has just made, without waiting for the next poll. */
export async function refresh(): Promise<void> {
  refreshes += 1;
  const pulse = await call("pulse", null).catch(() => null);
  refreshes -= 1;
  await show(pulse ?? NOTHING_SHOWN);
}

/** Whether this window has made a change, and the screen has not yet begun to be read again. */
export const isRefreshing = () => refreshes > 0;

function shouldShow(polled: Shown): boolean {
  if (isShown(polled)) return false;
  const onlyCountsDown =
    polled.lagging > 0 && isSameRevision(polled.revision, useRevisionStore.getState().revision);
  return !onlyCountsDown || performance.now() - shownAt > CATCHING_UP_MS;
}

/** Shows what the reader has stored since it was last shown. */
async function showReadings(readings: number): Promise<void> {
  const isTooSoon = performance.now() - shownReadings.at < READING_MS;
  if (readings === shownReadings.revision || isTooSoon) return;
  // Nothing is shown again until this reread has ended.
  shownReadings = { revision: readings, at: Infinity };
  await rereadAfterReading().finally(() => (shownReadings.at = performance.now()));
}

/** Polls once. `watchPulse` does so all the time; call this only to see a new job at once. */
export async function poll(): Promise<void> {
  const { jobs, damage, readings, ...polled } = await call("pulse", null);
  setRunningJobs(jobs);
  if (damage?.message.en !== useDamageStore.getState().damage?.message.en)
    useDamageStore.setState({ damage });
  // A reread must finish first, or slow queries would never end while changes keep coming.
  if (shouldShow(polled) && rereads === 0) void show(polled);
  void showReadings(readings);
}

/** Follows jobs, and changes made from outside the window, for as long as it is open. */
export async function watchPulse(): Promise<void> {
  // A poll that fails is simply tried again; the queries report what is wrong.
  await poll().catch(() => undefined);
  setTimeout(() => void watchPulse(), POLL_MS);
}
