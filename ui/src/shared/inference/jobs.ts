// The details of the model jobs. They are loaded after each poll while such a job runs.

import { call, cancelJob, onJobsPolled, poll, refresh, write, mayCall } from "../../api";
import type { CallJob, CallRequest } from "../../api";
import { currentText } from "../../i18n";
import { createWorkspaceStore, toast, toastError } from "../../state";
import { strings } from "./strings";

export const useCallJobs = createWorkspaceStore({ jobs: [] as CallJob[], open: false });
export const showJobs = (open: boolean) => useCallJobs.setState({ open });
export const isRunning = (job: CallJob) => job.progress.state === "running";

/** The ids of the jobs for one sample, which are dismissed as soon as they succeed. */
const dismissedOnSuccess = new Set<number>();
let latestLoad = 0;
let isLoading = false;

function announce({ id, request, progress }: CallJob): void {
  const text = currentText(strings);
  const action = { label: text.show, run: () => showJobs(true) };
  if (progress.error) toast(currentText(progress.error.message), { error: true, action });
  else if (request.task.kind === "measure") toast(text.measuringEnded, { action });
  else if (progress.failures.length > 0) {
    toast(text.endedWithFailures(progress.stored, progress.failures.length), {
      error: true,
      action,
    });
  } else if (dismissedOnSuccess.has(id)) dismissJob(id);
  else if (progress.state === "finished") toast(text.ended(progress.stored), { action });
  dismissedOnSuccess.delete(id);
}

async function loadDetails(): Promise<void> {
  const load = ++latestLoad;
  isLoading = true;
  const jobs = await call("call_jobs", null).finally(() => (isLoading = false));
  // The answer to an earlier load may lack a job that has just started.
  if (load !== latestLoad) return;
  const wasRunning = useCallJobs.getState().jobs.filter(isRunning);
  const ended = jobs.filter((job) => !isRunning(job) && wasRunning.some(({ id }) => id === job.id));
  useCallJobs.setState(jobs.length > 0 ? { jobs } : { jobs, open: false });
  ended.forEach(announce);
  if (ended.length > 0) await refresh();
}

onJobsPolled((running) => {
  const mayHaveChanged =
    running.some((job) => job.kind === "model") || useCallJobs.getState().jobs.some(isRunning);
  // A load that fails is tried again after the next poll.
  if (mayHaveChanged && !isLoading && mayCall("call_jobs")) loadDetails().catch(() => undefined);
});

function follow(started: CallJob[]): void {
  useCallJobs.setState(({ jobs }) => ({
    jobs: [...jobs.filter((job) => started.every(({ id }) => id !== job.id)), ...started],
  }));
  Promise.all([poll(), loadDetails()]).catch(toastError);
}

export async function startJob(request: CallRequest): Promise<void> {
  follow([await write("start_calls", request, { refresh: "none" })]);
}

/** Asks each run's judge for its stale or missing verdict on one sample. False if there was none. */
export async function startRejudging(sample: string): Promise<boolean> {
  const started = await write("rejudge", { sample, run: null }, { refresh: "none" });
  started.forEach(({ id }) => dismissedOnSuccess.add(id));
  follow(started);
  return started.length > 0;
}

export function stopJob(id: number): void {
  cancelJob(id).then(loadDetails).catch(toastError);
}

export function dismissJob(id: number): void {
  write("dismiss_job", { id }, { refresh: "none" }).then(loadDetails).catch(toastError);
}

/** Whether a judge has been asked about just this sample and run, and has yet to answer. */
export function useIsBeingJudged(sample: string, run: string): boolean {
  const isOurs = ({ request: { task, filter } }: CallJob) =>
    task.kind === "judge" && task.run === run && filter?.ids?.join() === sample;
  return useCallJobs(({ jobs }) => jobs.some((job) => isRunning(job) && isOurs(job)));
}
