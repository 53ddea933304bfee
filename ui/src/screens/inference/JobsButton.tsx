import { CircleCheck, TriangleAlert, X } from "lucide-react";
import { totalProgress, useRunningJobs } from "../../api";
import type { CallJob } from "../../api";
import { Button, ErrorCallout, IconButton, JobBar, Popover } from "../../components";
import { common, formatCount, useLocalised, useText } from "../../i18n";
import { dismissJob, isRunning, showJobs, stopJob, useCallJobs } from "../../shared/inference/jobs";
import { openInferenceDialog } from "../../shared/inference/open";
import { strings } from "../../shared/inference/strings";
import { openReview } from "../../state";

const REASONS_SHOWN = 4;

function Leftovers({ job: { request, progress } }: { job: CallJob }) {
  const text = useText(strings);
  const failed = progress.failures.map(({ sample }) => sample);
  const reopen = (filter = request.filter, again = request.again) => {
    showJobs(false);
    openInferenceDialog({ task: request.task.kind, request, filter, again });
  };
  return (
    <div className="row">
      {progress.state !== "finished" && (
        <Button small onClick={() => reopen()}>
          {text.goOn}
        </Button>
      )}
      {failed.length > 0 && (
        <Button small onClick={() => reopen({ ids: failed })}>
          {text.retryFailed}
        </Button>
      )}
      {progress.cut_off.length > 0 && (
        <Button small onClick={() => reopen({ ids: progress.cut_off }, true)}>
          {text.retryCutOff(progress.cut_off.length)}
        </Button>
      )}
      {progress.cut_prompts.length > 0 && (
        <Button small onClick={() => reopen({ ids: progress.cut_prompts }, true)}>
          {text.retryCutPrompts(progress.cut_prompts.length)}
        </Button>
      )}
    </div>
  );
}

function JobCard({ job }: { job: CallJob }) {
  const text = useText(strings);
  const words = useText(common);
  const localised = useLocalised();
  const running = useRunningJobs().filter(({ id }) => id === job.id);
  const { request, plan, progress } = job;
  const { task } = request;
  const { failures, tokens } = progress;
  const title = [text.jobs[task.kind], "run" in task && task.run, plan.model];
  const facts = [
    text.states[progress.state],
    (task.kind === "measure" ? text.measured : text.stored)(progress.stored, progress.total),
    failures.length > 0 && text.failed(failures.length),
    progress.retries > 0 && text.retries(progress.retries),
    tokens.prompt > 0 && text.tokens(tokens.prompt, tokens.completion),
    text.seconds(progress.seconds),
  ];
  const reasons = [...new Set(failures.map(({ reason }) => localised(reason)))];
  const warned = [...new Set(progress.warnings.map(({ sample }) => sample))];
  const review = (ids: string[]) => {
    showJobs(false);
    openReview({ queue: "all", filter: { ids } });
  };
  return (
    <section className="call-job" data-state={progress.state}>
      <header className="row">
        <h3 className="truncate spacer">{title.filter(Boolean).join(" · ")}</h3>
        {isRunning(job) ? (
          <Button small onClick={() => stopJob(job.id)}>
            {words.stop}
          </Button>
        ) : (
          <IconButton small icon={X} label={text.dismiss} onClick={() => dismissJob(job.id)} />
        )}
      </header>
      {isRunning(job) && <JobBar jobs={running} label={text.jobs[task.kind]} />}
      <p className="muted">{facts.filter(Boolean).join(" · ")}</p>
      {isRunning(job) && progress.last_fault && (
        <p className="warn">
          {text.slowed(progress.workers, progress.waiting_seconds)} {localised(progress.last_fault)}
        </p>
      )}
      <ErrorCallout error={progress.error} />
      {progress.notes.map((note) => (
        <p key={note.en} className="warn">
          {localised(note)}
        </p>
      ))}
      {progress.cut_prompts.length > 0 && (
        <p className="warn">{text.cutPrompts(progress.cut_prompts.length)}</p>
      )}
      {warned.length > 0 && (
        <p>
          <button type="button" className="link" onClick={() => review(warned)}>
            {text.passedOver(warned.length)}
          </button>
        </p>
      )}
      {reasons.slice(0, REASONS_SHOWN).map((reason) => {
        const samples = failures
          .filter((it) => localised(it.reason) === reason)
          .map((it) => it.sample);
        return (
          <p key={reason}>
            <button type="button" className="link" onClick={() => review(samples)}>
              {samples[0]} {samples.length > 1 && text.more(samples.length - 1)}
            </button>
            <br />
            <span className="bad">{reason}</span>
          </p>
        );
      })}
      {reasons.length > REASONS_SHOWN && (
        <p className="muted">{text.more(reasons.length - REASONS_SHOWN)}</p>
      )}
      {!isRunning(job) && <Leftovers job={job} />}
    </section>
  );
}

/** How the jobs are going, in the top bar; nothing while there are none. */
export function JobsButton() {
  const text = useText(strings);
  const { jobs, open } = useCallJobs();
  const running = useRunningJobs().filter((job) => job.kind === "model");
  if (jobs.length === 0) return null;
  const { done, total } = totalProgress(running);
  const troubled = jobs.some(
    ({ progress }) => progress.error ?? progress.failures.length + progress.cut_prompts.length > 0,
  );
  const trigger = (
    <Button
      small
      variant="ghost"
      className={troubled ? "call-jobs-button warn" : "call-jobs-button"}
      aria-label={text.jobsTitle}
      icon={troubled ? TriangleAlert : running.length === 0 ? CircleCheck : undefined}
    >
      {running.length > 0 && <JobBar jobs={running} label={text.jobsTitle} />}
      <span className="truncate">
        {running.length > 0 ? `${formatCount(done)}/${formatCount(total)}` : text.jobsTitle}
      </span>
    </Button>
  );
  return (
    <Popover
      trigger={trigger}
      label={text.jobsTitle}
      className="call-jobs"
      align="end"
      open={open}
      onOpenChange={showJobs}
      // Not a dialog, which would hold back the keys while a job runs.
      role="region"
      onFocusOutside={(event) => event.preventDefault()}
      onOpenAutoFocus={(event) => event.preventDefault()}
    >
      {jobs.toReversed().map((job) => (
        <JobCard key={job.id} job={job} />
      ))}
    </Popover>
  );
}
