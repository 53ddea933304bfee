import { Inbox } from "lucide-react";
import { useOperation, type Query, type Queue } from "../../../api";
import { Button, Empty } from "../../../components";
import { useText } from "../../../i18n";
import { openAudit, openCurationTool, openReview, showDialog, useOverview } from "../../../state";
import { strings } from "./strings";

type Advice = keyof (typeof strings)["en"]["advice"];

const NEXT_STEPS: Record<Advice, () => void> = {
  unread: () => showDialog({ kind: "reader" }),
  suspects: () => openCurationTool("suspects"),
  proposals: () => openCurationTool("proposals"),
  spot_check: () => openCurationTool("suspects"),
  checked: () => openCurationTool("suspects"),
  verdicts: () => openAudit("results"),
  unlabelled: () => openReview({ queue: "drafts" }),
};

function useAdvice(queue: Queue): Advice | undefined {
  const counts = useOperation("reader_status", null).data?.counts;
  const drawn = useOperation("spot_check", null, { enabled: queue === "spot_check" }).data;
  if (queue === "suspects" && counts && counts.read < counts.images) return "unread";
  if (queue === "spot_check" && drawn) return "checked";
  return queue in NEXT_STEPS ? (queue as Advice) : undefined;
}

export function EmptyQueue({ query: { queue = "all", filter = {} } }: { query: Query }) {
  const text = useText(strings);
  const hasSamples = useOverview().counts.total > 0;
  const filtered = hasSamples && Object.values(filter).some((value) => value !== undefined);
  const advice = useAdvice(queue);
  const adviceText = advice && !filtered ? text.advice[advice] : undefined;
  return (
    <Empty
      icon={Inbox}
      title={filtered ? text.noMatch : text.nothing[queue]}
      hint={adviceText?.hint}
    >
      {filtered && queue !== "all" && (
        <Button onClick={() => openReview({ queue })}>{text.clearFilter}</Button>
      )}
      {advice && adviceText && <Button onClick={NEXT_STEPS[advice]}>{adviceText.step}</Button>}
      {hasSamples && <Button onClick={() => openReview({ queue: "all" })}>{text.showAll}</Button>}
    </Empty>
  );
}
