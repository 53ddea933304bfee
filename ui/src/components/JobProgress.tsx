import { call, useJob } from "../api";
import { common, useLocalised, useText } from "../i18n";
import { toastError } from "../state/toasts";
import { Button } from "./Button";
import { ProgressBar } from "./ProgressBar";

function cancelJob(): void {
  call("cancel_job", null).catch(toastError);
}

/** The running job and a way to stop it; nothing when there is none. */
export function JobProgress() {
  const job = useJob();
  const text = useText(common);
  const localised = useLocalised();
  if (!job) return null;
  const percent = job.total > 0 ? Math.min(100, (100 * job.done) / job.total) : null;
  return (
    <div className="row job">
      <ProgressBar percent={percent} label={localised(job.stage)} />
      <span className="truncate muted">
        {localised(job.stage)}
        {percent !== null && ` ${Math.floor(percent)}%`}
      </span>
      <Button small onClick={cancelJob}>
        {text.stop}
      </Button>
    </div>
  );
}
