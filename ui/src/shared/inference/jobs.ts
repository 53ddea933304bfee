import { call, refresh } from "../../api";
import type { CallJob, CallRequest } from "../../api";
import { currentText } from "../../i18n";
import { createWorkspaceStore, toast, toastError } from "../../state";
import { strings } from "./strings";

const POLL_MS = 250;

export const useCallJobs = createWorkspaceStore({ jobs: [] as CallJob[], open: false });
export const showJobs = (open: boolean) => useCallJobs.setState({ open });
export const isRunning = (job: CallJob) => job.progress.state === "running";

/** Jobs for one sample, which need no trace once they have succeeded. */
const passing = new Set<number>();
let timer: ReturnType<typeof setTimeout> | undefined;
let polls = 0;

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
  } else if (passing.has(id)) dismissJob(id);
  else if (progress.state === "finished") toast(text.ended(progress.stored), { action });
  passing.delete(id);
}

async function poll(): Promise<void> {
  const turn = ++polls;
  const jobs = await call("call_jobs", null);
  // An overtaken answer would lack a job that has just started, and end the polling.
  if (turn !== polls) return;
  const wasRunning = useCallJobs.getState().jobs.filter(isRunning);
  const ended = jobs.filter((job) => !isRunning(job) && wasRunning.some(({ id }) => id === job.id));
  useCallJobs.setState(jobs.length > 0 ? { jobs } : { jobs, open: false });
  ended.forEach(announce);
  clearTimeout(timer);
  if (jobs.some(isRunning)) timer = setTimeout(() => void poll().catch(toastError), POLL_MS);
  if (ended.length > 0) await refresh();
}

function follow(started: CallJob[]): void {
  useCallJobs.setState(({ jobs }) => ({
    jobs: [...jobs.filter((job) => started.every(({ id }) => id !== job.id)), ...started],
  }));
  poll().catch(toastError);
}

export async function startJob(request: CallRequest): Promise<void> {
  follow([await call("start_calls", request)]);
}

/** Asks each run's judge for its stale or missing verdict on one sample. False if there was none. */
export async function startRejudging(sample: string): Promise<boolean> {
  const started = await call("rejudge", { sample, run: null });
  started.forEach(({ id }) => passing.add(id));
  follow(started);
  return started.length > 0;
}

export function stopJob(id: number): void {
  call("stop_calls", { id }).then(poll).catch(toastError);
}

export function dismissJob(id: number): void {
  call("end_calls", { id }).then(poll).catch(toastError);
}

/** Whether a judge has been asked about just this sample and run, and has yet to answer. */
export function useIsBeingJudged(sample: string, run: string): boolean {
  const isOurs = ({ request: { task, filter } }: CallJob) =>
    task.kind === "judge" && task.run === run && filter?.ids?.join() === sample;
  return useCallJobs(({ jobs }) => jobs.some((job) => isRunning(job) && isOurs(job)));
}
