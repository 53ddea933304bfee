import { ArrowRight } from "lucide-react";
import { useOperation } from "../../api";
import type { Queue } from "../../api";
import { useCommands } from "../../commands";
import { Button, CutInTheMiddle, ErrorCallout, Tooltip } from "../../components";
import { common, useLocalised, useText } from "../../i18n";
import { Reason } from "../../shared/editor/Reason";
import { openReview } from "../../state";
import { strings } from "./strings";

const SHOWN = 10;

interface QueuePreviewProps {
  queue: Queue;
  action: string;
  summary: (count: number) => string;
}

/** The top of a queue, and the way into it. */
export function QueuePreview({ queue, action, summary }: QueuePreviewProps) {
  const text = useText(strings);
  const words = useText(common);
  const localised = useLocalised();
  const { data: top, error } = useOperation("first_page", { queue, limit: SHOWN });
  const enabled = top?.total !== 0;
  const open = () => openReview({ queue });
  useCommands([
    { id: "curate.queue", group: text.title, title: action, keys: ["r"], enabled, run: open },
  ]);
  return (
    <>
      <div className="row">
        <Tooltip content={action} keys="r">
          <Button variant="primary" icon={ArrowRight} disabled={!enabled} onClick={open}>
            {action}
          </Button>
        </Tooltip>
        <span className="muted" role="status">
          {top ? summary(top.total) : !error && words.loading}
        </span>
      </div>
      <ErrorCallout error={error} />
      {top && enabled && (
        <div className="card queue-preview">
          {top.listed.map(({ id, reason }) => (
            <button
              key={id}
              type="button"
              title={text.open(id)}
              onClick={() => openReview({ queue }, id)}
            >
              <CutInTheMiddle text={id} />
              {reason && (
                <span className="truncate muted">
                  <Reason>{localised(reason)}</Reason>
                </span>
              )}
            </button>
          ))}
        </div>
      )}
    </>
  );
}
