import { cancelJob, totalProgress, useRunningJobs } from "../api";
import type { RunningJob } from "../api";
import { common, useLocalised, useText } from "../i18n";
import { toastError } from "../state/toasts";
import { Button } from "./Button";
import { ProgressBar } from "./ProgressBar";

/** Null while the jobs do not know how much there is to do. */
function percentDone(jobs: RunningJob[]): number | null {
  const { done, total } = totalProgress(jobs);
  return total > 0 ? Math.min(100, (100 * done) / total) : null;
}

/** One bar for the progress of all these jobs together. */
export function JobBar({ jobs, label }: { jobs: RunningJob[]; label: string }) {
  return <ProgressBar percent={percentDone(jobs)} label={label} />;
}

/** The latest running job of a kind, and a button that stops it. */
export function JobProgress({ kind = "foreground" }: { kind?: RunningJob["kind"] }) {
  const job = useRunningJobs().findLast((running) => running.kind === kind);
  const text = useText(common);
  const localised = useLocalised();
  if (!job) return null;
  const stage = localised(job.progress.stage);
  const percent = percentDone([job]);
  return (
    <div className="row job">
      <JobBar jobs={[job]} label={stage} />
      <span className="truncate muted">
        {stage}
        {percent !== null && ` ${Math.floor(percent)}%`}
      </span>
      <Button small onClick={() => void cancelJob(job.id).catch(toastError)}>
        {text.stop}
      </Button>
    </div>
  );
}
