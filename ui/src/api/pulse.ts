// The window's one poller. It follows the workspace's revision, the running jobs and any damage.

import { create } from "zustand";
import type { Poll } from "./bindings";
import { call } from "./call";
import { setRunningJobs } from "./jobs";
import { rereadAll } from "./queries";

const POLL_MS = 250;
/** How often the screen is read again while all that changes is scores catching up. */
const CATCHING_UP_MS = 2000;

const useRevisionStore = create<{ revision: string | null }>(() => ({ revision: null }));
const useDamageStore = create<Pick<Poll, "damage">>(() => ({ damage: null }));
let rereads = 0;
let refreshes = 0;
let shownAt = 0;

/** The damage that a check of the whole workspace file has found. */
export function useDamage(): Poll["damage"] {
  return useDamageStore((state) => state.damage);
}

/** The revision of the workspace that the window shows. */
export function useRevision(): string | null {
  return useRevisionStore((state) => state.revision);
}

async function show(revision: string | null): Promise<void> {
  useRevisionStore.setState({ revision });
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
  await show(pulse?.revision ?? null);
}

/** Whether this window has made a change, and the screen has not yet begun to be read again. */
export const isRefreshing = () => refreshes > 0;

function shouldShow(revision: string): boolean {
  const shown = useRevisionStore.getState().revision;
  const [heads, lagging] = revision.split("/");
  const onlyCountsDown = lagging !== "0" && heads === shown?.split("/")[0];
  return revision !== shown && (!onlyCountsDown || performance.now() - shownAt > CATCHING_UP_MS);
}

/** Polls once. `watchPulse` does so all the time; call this only to see a new job at once. */
export async function poll(): Promise<void> {
  const { revision, jobs, damage } = await call("pulse", null);
  setRunningJobs(jobs);
  if (damage?.message.en !== useDamageStore.getState().damage?.message.en)
    useDamageStore.setState({ damage });
  // A reread must finish first, or slow queries would never end while changes keep coming.
  if (shouldShow(revision) && rereads === 0) void show(revision);
}

/** Follows jobs, and changes made from outside the window, for as long as it is open. */
export async function watchPulse(): Promise<void> {
  // A poll that fails is simply tried again; the queries report what is wrong.
  await poll().catch(() => undefined);
  setTimeout(() => void watchPulse(), POLL_MS);
}
