// The running jobs, as the latest poll listed them.

import { create } from "zustand";
import type { RunningJob } from "./bindings";
import { send } from "./call";

const useJobStore = create<{ jobs: RunningJob[] }>(() => ({ jobs: [] }));
const listeners: ((jobs: RunningJob[]) => void)[] = [];

/** Oldest first. */
export function useRunningJobs(): RunningJob[] {
  return useJobStore((state) => state.jobs);
}

/** Calls `listener` after every poll, for as long as the window is open. */
export function onJobsPolled(listener: (jobs: RunningJob[]) => void): void {
  listeners.push(listener);
}

/** Takes the jobs of a poll. */
export function setRunningJobs(jobs: RunningJob[]): void {
  // A new empty list on each poll would render an idle window again and again.
  const isStillIdle = jobs.length === 0 && useJobStore.getState().jobs.length === 0;
  if (!isStillIdle) useJobStore.setState({ jobs });
  for (const listener of listeners) listener(jobs);
}

export async function cancelJob(id: number): Promise<void> {
  await send("cancel_job", { id });
}

export function totalProgress(jobs: RunningJob[]): { done: number; total: number } {
  return {
    done: jobs.reduce((sum, { progress }) => sum + progress.done, 0),
    total: jobs.reduce((sum, { progress }) => sum + progress.total, 0),
  };
}
