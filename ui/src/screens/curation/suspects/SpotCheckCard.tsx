import { ArrowRight } from "lucide-react";
import { Progress } from "radix-ui";
import type { SpotCheck } from "../../../api";
import { useCommands } from "../../../commands";
import { Button, Callout, Tooltip } from "../../../components";
import { useLocalised, useText } from "../../../i18n";
import { Reason } from "../../../shared/editor/Reason";
import { openReview } from "../../../state";
import { strings as curationStrings } from "../strings";
import { strings } from "./strings";

const percent = (fraction: number) => `${(100 * fraction).toFixed(1)}%`;

function StillWrong({ check: { still_wrong } }: Props) {
  const text = useText(strings);
  if (!still_wrong) return null;
  const { low, high } = still_wrong;
  const count = Math.round(still_wrong.estimate);
  if (low === high) return <strong>{text.exactly(count)}</strong>;
  return (
    <>
      <strong>{count === 0 ? text.upTo(high) : text.about(count)}</strong>
      <p>{text.between(low, high)}</p>
    </>
  );
}

function Estimate({ check }: Props) {
  const text = useText(strings);
  const localised = useLocalised();
  const { rate, counted, counted_wrong, population, advice } = check;
  if (!rate && !advice) return <p className="muted">{text.noEstimate}</p>;
  const rates = rate && ([percent(rate.estimate), percent(rate.low), percent(rate.high)] as const);
  return (
    <>
      <StillWrong check={check} />
      {rates && (
        <p className="muted">
          {counted === population ? text.allChecked : text.rate(counted_wrong, counted, ...rates)}
        </p>
      )}
      {advice && (
        <Callout tone="warn">
          <p>
            <Reason>{localised(advice)}</Reason>
          </p>
        </Callout>
      )}
    </>
  );
}

interface Props {
  check: SpotCheck;
}

export function SpotCheckCard({ check }: Props) {
  const text = useText(strings);
  const { title: group } = useText(curationStrings);
  const { checked, drawn, wrong } = check;
  const unfinished = checked < drawn.length;
  const title = checked === 0 ? text.start : text.resume;
  const run = () => openReview({ queue: "spot_check" });
  useCommands([{ id: "curate.check", group, title, keys: ["c"], enabled: unfinished, run }]);
  const progress = text.progress(checked, drawn.length);
  return (
    <div className="card spot-check-card">
      <div className="tool-estimate">
        <Estimate check={check} />
        {wrong.length > 0 && (
          <Button small onClick={() => openReview({ filter: { ids: wrong } })}>
            {text.seeWrong(wrong.length)}
          </Button>
        )}
      </div>
      <div className="row">
        {unfinished && (
          <Tooltip content={title} keys="c">
            <Button variant="primary" icon={ArrowRight} onClick={run}>
              {title}
            </Button>
          </Tooltip>
        )}
        <div className="row">
          <Progress.Root
            className="progress"
            value={checked}
            max={drawn.length}
            aria-label={progress}
          >
            <Progress.Indicator style={{ width: percent(checked / drawn.length) }} />
          </Progress.Root>
          <span className="muted">
            {progress} · {text.drawnWith(check.seed)}
          </span>
        </div>
      </div>
    </div>
  );
}
