import { useOperation } from "../api";
import { Failure, Loading } from "../components";
import { useLayout } from "../state";
import { ImagePane } from "./image/ImagePane";
import { useReviewCommands } from "./keys";
import { Proposals } from "./proposals/Proposals";
import { Pickers } from "./runs/Pickers";
import { RunsPane } from "./runs/RunsPane";
import { useRunCommands } from "./runs/useRunCommands";
import { useFilterFocus, useRunView } from "./runs/useRunView";
import { useVerdictQueue } from "./runs/useVerdictDoubts";
import { ConflictBanner } from "./sample/ConflictBanner";
import { DetailsPane } from "./sample/DetailsPane";
import { LabelPane } from "./sample/LabelPane";
import { SampleBar } from "./sample/SampleBar";
import { Split } from "./Split";
import "./sample/sample.css";

interface WorkbenchProps {
  id: string;
  /** Hides the doubts and the proposals. */
  blind: boolean;
  onAdvance: () => void;
}

/** One sample. Until it has loaded the last one stays in view, while keys already act on `id`. */
export function Workbench({ id, blind, onAdvance }: WorkbenchProps) {
  const { data: shown, error, refetch } = useOperation("sample", { id }, { keepPrevious: true });
  const loaded = shown?.id === id ? shown : undefined;
  const [detailsShown, showDetails] = useLayout("review.details", false);
  const [stacked, setStacked] = useLayout("review.stacked", false);
  const stack = () => setStacked(!stacked);
  const view = useRunView();

  useFilterFocus(id);
  useVerdictQueue(id, view);
  useRunCommands(id, loaded, view);
  useReviewCommands("sample", { stack });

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
      {shown && <ConflictBanner sample={shown} />}
      {shown && !blind && <Proposals key={shown.id} sample={shown} active={shown === loaded} />}
      {shown && (
        <Split name="runs" vertical share={view.runs.length > 0 ? 50 : 76} least={[140, 150]}>
          <Split
            key={String(stacked)}
            name={stacked ? "stacked" : "label"}
            vertical={stacked}
            share={50}
            least={stacked ? [70, 70] : [250, 200]}
          >
            <ImagePane sample={shown} />
            <LabelPane
              sample={shown}
              place={{ id, blind, onAdvance }}
              stacked={stacked}
              onStack={stack}
            />
          </Split>
          <Split name="details" share={72} least={[300, 220]}>
            <RunsPane sample={shown} view={view} />
            {detailsShown && <DetailsPane sample={shown} />}
          </Split>
        </Split>
      )}
      <Pickers id={id} sample={loaded} view={view} />
    </div>
  );
}
