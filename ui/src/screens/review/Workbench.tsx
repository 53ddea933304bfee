import { useEffect } from "react";
import { toCallError, useOperation } from "../../api";
import { Callout, Failure, Loading } from "../../components";
import { Split } from "../../components/Split";
import { useText } from "../../i18n";
import { Conflicts } from "../../shared/conflicts/Conflicts";
import { requery } from "../../shared/queue/openQueue";
import { useReadiness } from "../../shared/queue/readiness";
import { useLayout, useNavigation } from "../../state";
import { LabelPanes } from "./LabelPanes";
import { DocumentPanes } from "./page/DocumentPanes";
import { isDocument, selectRegion } from "./page/state";
import { Proposals } from "./proposals/Proposals";
import { useFilterFocus, useRunView } from "./runs/useRunView";
import { useVerdictQueue } from "./runs/useVerdictDoubts";
import { DetailsPane } from "./sample/DetailsPane";
import { SampleBar } from "./sample/SampleBar";
import { RenderingDialog } from "./selfCheck/RenderingDialog";
import { SelfCheckFinding } from "./selfCheck/SelfCheckFinding";
import { strings } from "./strings";

interface WorkbenchProps {
  id: string;
  /** The sample after it in the queue. */
  nextId: string | undefined;
  /** Hides the doubts and the proposals. */
  blind: boolean;
  onAdvance: () => void;
}

/**
 * Everything for reviewing one sample. Until it has loaded, the previous sample stays in view,
 * while keys already act on `id`.
 */
export function Workbench({ id, nextId, blind, onAdvance }: WorkbenchProps) {
  const { data: shown, error, refetch } = useOperation("sample", { id }, { keepPrevious: true });
  const text = useText(strings);
  const loaded = shown?.id === id ? shown : undefined;
  const [detailsShown, showDetails] = useLayout("review.details", false);
  const view = useRunView();
  const position = { id, blind, onAdvance };
  const details = shown && detailsShown && <DetailsPane sample={shown} />;
  const toNextConflict = () => {
    const { reviewQuery, reviewSample } = useNavigation.getState();
    if (reviewQuery.queue === "conflicts" && (reviewSample ?? id) === id) onAdvance();
  };

  // An undo, an import or a merge can remove the sample from the set.
  const isRemoved = error !== null && toCallError(error).code === "not_found";
  useEffect(() => {
    if (isRemoved) requery(useNavigation.getState().reviewQuery);
  }, [isRemoved, id]);

  useReadiness(!loaded && !error);
  useFilterFocus(id);
  useVerdictQueue(id, view);

  return (
    <div className="pane workbench" data-sample={loaded?.id}>
      <SampleBar
        id={id}
        sample={shown}
        detailsShown={detailsShown}
        showDetails={showDetails}
        onAdvance={onAdvance}
      />
      {!shown && (error ? <Failure error={error} onRetry={refetch} /> : <Loading />)}
      {shown && (
        <Conflicts
          key={`conflicts ${shown.id}`}
          conflicts={shown.conflicts}
          sample={shown}
          active={shown === loaded}
          onRegion={selectRegion}
          onAllSettled={toNextConflict}
        />
      )}
      {shown && !blind && <Proposals key={shown.id} sample={shown} active={shown === loaded} />}
      {shown && !blind && !isDocument(shown) && (
        <SelfCheckFinding sample={shown} active={shown === loaded} />
      )}
      {shown?.runs_withheld && <Callout tone="neutral">{text.runsWithheld}</Callout>}
      <RenderingDialog sample={loaded} />
      <Split name="sampleDetails" firstPercent={76} minSizes={[550, 200]}>
        {shown && isDocument(shown) ? (
          <DocumentPanes key={shown.id} sample={shown} position={position} view={view} />
        ) : (
          <LabelPanes shown={shown} position={position} nextId={nextId} view={view} />
        )}
        {details}
      </Split>
    </div>
  );
}
