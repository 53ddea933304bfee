import { ArrowRight, Gauge, Play } from "lucide-react";
import { useOperation } from "../../../api";
import { Button, Callout, ErrorCallout, Figures } from "../../../components";
import { useText } from "../../../i18n";
import { useCallJobs } from "../../../shared/inference/jobs";
import { openInferenceDialog } from "../../../shared/inference/open";
import { openReview } from "../../../state";
import { MeasurementTable } from "./MeasurementTable";
import { strings } from "./strings";

const COUNTS = ["passed", "failed", "doubtful", "dismissed", "stale", "unchecked"] as const;

function Measuring() {
  const text = useText(strings);
  const job = useCallJobs(({ jobs }) => jobs.findLast(({ progress }) => progress.measurement));
  const found = job?.progress.measurement;
  return (
    <section className="tool-part">
      <h2>{text.measuring}</h2>
      <p className="tool-intro">{text.measuringIntro}</p>
      <div className="row">
        <Button icon={Gauge} onClick={() => openInferenceDialog({ task: "measure" })}>
          {text.measure}
        </Button>
        <span className="muted" role="status">
          {found && text.measuredBy(job.plan.model, found.caught.asked + found.false_alarms.asked)}
        </span>
      </div>
      {job && job.progress.failures.length + job.progress.warnings.length > 0 && (
        <Callout tone="warn">{text.unanswered}</Callout>
      )}
      {found && <MeasurementTable measurement={found} />}
    </section>
  );
}

export function SelfCheckTool() {
  const text = useText(strings);
  const { data: counts, error } = useOperation("self_check_counts", {});
  return (
    <>
      <p className="tool-intro">{text.intro}</p>
      <ErrorCallout error={error} />
      {counts && (
        <div className="self-check-counts">
          <Figures figures={COUNTS.map((name) => [text.counts[name], counts[name]])} />
        </div>
      )}
      <div className="row">
        <Button
          variant="primary"
          icon={Play}
          onClick={() => openInferenceDialog({ task: "self_check" })}
        >
          {text.start}
        </Button>
        <Button
          icon={ArrowRight}
          disabled={!counts?.failed && !counts?.doubtful}
          onClick={() => openReview({ queue: "suspects" })}
        >
          {text.review}
        </Button>
      </div>
      <Measuring />
    </>
  );
}
