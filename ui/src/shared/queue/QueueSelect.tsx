import type { Query, Queue } from "../../api";
import { Select } from "../../components";
import { useText } from "../../i18n";
import { openAudit, selectSamples, useHasJudge } from "../../state";
import { strings } from "./strings";

const OF_VERDICTS: readonly Queue[] = ["verdicts", "audit", "stale"];

interface QueueSelectProps {
  query: Query;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
}

/** Chooses the queue of Review's selection. A set with no judge is offered no queue of verdicts. */
export function QueueSelect({ query: { queue = "all", filter }, ...menu }: QueueSelectProps) {
  const text = useText(strings);
  const hasJudge = useHasJudge();
  const offered = (Object.keys(text.queues) as Queue[]).filter(
    (each) => hasJudge || each === queue || !OF_VERDICTS.includes(each),
  );
  return (
    <Select
      label={text.queue}
      value={queue}
      options={offered.map((value) => ({ value, label: text.queues[value] }))}
      // Review shows the judge's marks, and an audit has to be blind.
      onChange={(picked) =>
        picked === "audit" ? openAudit("marking") : selectSamples({ filter, queue: picked })
      }
      {...menu}
    />
  );
}
