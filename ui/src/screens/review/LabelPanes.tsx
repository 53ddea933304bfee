import { useOperation, type SampleView } from "../../api";
import { Split } from "../../components/Split";
import { canDecodeAhead } from "../../shared/image/viewport";
import { useReviewCommands } from "../../shared/keymap/keys";
import { useHasJudge, useProse } from "../../state";
import { DoubleBuffer } from "./DoubleBuffer";
import type { ReviewPosition } from "./doubts/useDoubtStepper";
import { isDocument } from "./page/state";
import { usePaneLayout } from "./paneLayout";
import { Pickers } from "./runs/Pickers";
import { RunsPane } from "./runs/RunsPane";
import { useRunCommands } from "./runs/useRunCommands";
import type { RunView } from "./runs/useRunView";
import { LabelPane } from "./sample/LabelPane";
import { TextImage } from "./sample/TextImage";

interface LabelPanesProps {
  /** The sample on screen. It can lag behind `position`, and is undefined at first. */
  shown: SampleView | undefined;
  position: ReviewPosition;
  nextId: string | undefined;
  view: RunView;
}

/** The image, the label and the runs of a sample of text or code, laid out to suit the image. */
export function LabelPanes({ shown, position, nextId, view }: LabelPanesProps) {
  const { id } = position;
  const loaded = shown?.id === id ? shown : undefined;
  const { layout, toggleStacked } = usePaneLayout(shown?.image);
  const [isProse, setProse] = useProse();
  const hasJudge = useHasJudge();
  const following = useOperation("sample", { id: nextId ?? id }).data;
  const next = following && !isDocument(following) ? following : undefined;
  const image = (sample: SampleView) => ({
    sample: sample.id,
    content: <TextImage sample={sample} clickable />,
  });
  const label = (sample: SampleView) => ({
    sample: sample.id,
    content: (
      <LabelPane
        sample={sample}
        position={position}
        stacked={layout === "wide"}
        onStack={toggleStacked}
      />
    ),
  });
  const runs = (sample: SampleView) => ({
    sample: sample.id,
    content: <RunsPane sample={sample} view={view} />,
  });

  useRunCommands(id, loaded, view);
  useReviewCommands("sample", { stack: toggleStacked, prose: () => setProse(!isProse) });

  const pickers = <Pickers id={id} sample={loaded} view={view} />;
  if (!shown) return pickers;
  const imagePane = (
    <DoubleBuffer
      shown={image(shown)}
      next={next && canDecodeAhead(next.image) ? image(next) : undefined}
    />
  );
  const labelPane = <DoubleBuffer shown={label(shown)} next={next && label(next)} />;
  const runsPane = view.runs.length > 0 && (
    <DoubleBuffer shown={runs(shown)} next={next && runs(next)} />
  );
  const labelAboveRuns = (labelPercent: number) => (
    <Split name={`${layout}-label`} vertical firstPercent={labelPercent} minSizes={[70, 120]}>
      {labelPane}
      {runsPane}
    </Split>
  );
  const panes = {
    tall: (
      // A judge's marks need a wider column.
      <Split key="tall" name="tall" firstPercent={hasJudge ? 46 : 65} minSizes={[250, 280]}>
        {imagePane}
        {labelAboveRuns(52)}
      </Split>
    ),
    wide: (
      <Split key="wide" name="wide" vertical firstPercent={30} minSizes={[70, 190]}>
        {imagePane}
        {labelAboveRuns(30)}
      </Split>
    ),
    beside: (
      <Split key="beside" name="runs" vertical firstPercent={50} minSizes={[140, 150]}>
        <Split name="label" firstPercent={50} minSizes={[250, 200]}>
          {imagePane}
          {labelPane}
        </Split>
        {runsPane}
      </Split>
    ),
  };
  return (
    <div className="pane" data-layout={layout}>
      {panes[layout]}
      {pickers}
    </div>
  );
}
