import { Failure, Loading } from "../../components";
import { Split } from "../../components/Split";
import { useText } from "../../i18n";
import { step } from "../../shared/queue/openQueue";
import { toast } from "../../state";
import { Neighbours } from "./Neighbours";
import { EmptyQueue } from "./queue/EmptyQueue";
import { QueuePane } from "./queue/QueuePane";
import { strings } from "./queue/strings";
import { useQueue, type ReviewQueue } from "./queue/useQueue";
import { ReadFirst } from "./ReadFirst";
import { StatusStrip } from "./StatusStrip";
import { Workbench } from "./Workbench";

function CurrentSample({
  queue: { query, current, entryAt, total, index, locating, ready, error, retry },
}: {
  queue: ReviewQueue;
}) {
  const text = useText(strings);
  if (error && !ready) return <Failure error={error} onRetry={retry} />;
  if (current === null) return ready && total === 0 ? <EmptyQueue query={query} /> : <Loading />;
  // A spot check measures the errors that the runs miss, so their doubts are hidden until the
  // reviewer has decided.
  const blind = query.queue === "spot_check" && (locating || (index >= 0 && !entryAt(index)?.left));
  const advance = () => {
    if (!step(1)) toast(text.end);
  };
  return (
    <Workbench id={current} nextId={entryAt(index + 1)?.id} blind={blind} onAdvance={advance} />
  );
}

export function ReviewScreen() {
  const queue = useQueue();
  return (
    <div className="review">
      <Split name="queue" firstPercent={15} minSizes={[170, 560]}>
        <QueuePane queue={queue} />
        <CurrentSample queue={queue} />
      </Split>
      <StatusStrip />
      <Neighbours queue={queue} />
      <ReadFirst queue={queue} />
    </div>
  );
}
