import { Failure, Loading } from "../../components";
import { Split } from "../../components/Split";
import { useText } from "../../i18n";
import { advance } from "../../shared/queue/openQueue";
import { toast, useNavigation } from "../../state";
import { DoubtSheet } from "./doubtSheet/DoubtSheet";
import { Neighbours } from "./Neighbours";
import { EmptyQueue } from "./queue/EmptyQueue";
import { QueuePane } from "./queue/QueuePane";
import { strings } from "./queue/strings";
import { useQueue, type ReviewQueue } from "./queue/useQueue";
import { ReadFirst } from "./ReadFirst";
import { SampleSheet } from "./sampleSheet/SampleSheet";
import { StatusStrip } from "./StatusStrip";
import { Workbench } from "./Workbench";

function CurrentSamples({ queue, isSheet }: { queue: ReviewQueue; isSheet: boolean }) {
  const { query, current, entryAt, total, index, locating, ready, error, retry } = queue;
  const text = useText(strings);
  if (error && !ready) return <Failure error={error} onRetry={retry} />;
  if (current === null) return ready && total === 0 ? <EmptyQueue query={query} /> : <Loading />;
  if (isSheet) return <SampleSheet queue={queue} />;
  // A spot check measures the errors that the runs miss, so their doubts are hidden until the
  // reviewer has decided.
  const blind = query.queue === "spot_check" && (locating || (index >= 0 && !entryAt(index)?.left));
  const onAdvance = () => advance(() => toast(text.end));
  return (
    <Workbench id={current} nextId={entryAt(index + 1)?.id} blind={blind} onAdvance={onAdvance} />
  );
}

function QueueViews({ isSheet }: { isSheet: boolean }) {
  const queue = useQueue();
  return (
    <>
      <Split name="queue" firstPercent={13} minSizes={[170, 560]}>
        <QueuePane queue={queue} />
        <CurrentSamples queue={queue} isSheet={isSheet} />
      </Split>
      {!isSheet && <Neighbours queue={queue} />}
      <ReadFirst queue={queue} />
    </>
  );
}

export function ReviewScreen() {
  const view = useNavigation((state) => state.screen);
  return (
    <div className="review">
      {view === "doubts" ? <DoubtSheet /> : <QueueViews isSheet={view === "sheet"} />}
      <StatusStrip />
    </div>
  );
}
