import { Inbox } from "lucide-react";
import { Button, Empty } from "../../components";
import { useText } from "../../i18n";
import { openReview, useOverview } from "../../state";
import type { Query } from "../../api";
import { strings } from "./strings";

export function EmptyQueue({ query: { queue = "all", filter = {} } }: { query: Query }) {
  const text = useText(strings);
  const hasSamples = useOverview().counts.total > 0;
  const filtered = hasSamples && Object.values(filter).some((value) => value !== undefined);
  return (
    <Empty icon={Inbox} title={filtered ? text.noMatch : text.nothing[queue]}>
      {hasSamples && <Button onClick={() => openReview({ queue: "all" })}>{text.showAll}</Button>}
    </Empty>
  );
}
