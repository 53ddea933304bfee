import type { ReactNode } from "react";
import { useOperation, type SampleView } from "../../api";
import { Split } from "../../components/Split";
import { canDecodeAhead } from "../../shared/image/viewport";
import { useReviewCommands } from "../../shared/keymap/keys";
import { useLayout } from "../../state";
import { DoubleBuffer } from "./DoubleBuffer";
import type { ReviewPosition } from "./doubts/useDoubtStepper";
import { isDocument } from "./page/state";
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
  details: ReactNode;
}

/** The image, the label and the runs' verdicts of a sample of text or code. */
export function LabelPanes({ shown, position, nextId, view, details }: LabelPanesProps) {
  const { id } = position;
  const loaded = shown?.id === id ? shown : undefined;
  const [stacked, setStacked] = useLayout("review.stacked", false);
  const stack = () => setStacked(!stacked);
  const following = useOperation("sample", { id: nextId ?? id }).data;
  const next = following && !isDocument(following) ? following : undefined;
  const image = (sample: SampleView) => ({
    sample: sample.id,
    content: <TextImage sample={sample} clickable />,
  });
  const label = (sample: SampleView) => ({
    sample: sample.id,
    content: <LabelPane sample={sample} position={position} stacked={stacked} onStack={stack} />,
  });
  const runs = (sample: SampleView) => ({
    sample: sample.id,
    content: <RunsPane sample={sample} view={view} />,
  });

  useRunCommands(id, loaded, view);
  useReviewCommands("sample", { stack });

  return (
    <>
      {shown && (
        <Split
          name="runs"
          vertical
          firstPercent={view.runs.length > 0 ? 50 : 76}
          minSizes={[140, 150]}
        >
          <Split
            key={String(stacked)}
            name={stacked ? "stacked" : "label"}
            vertical={stacked}
            firstPercent={50}
            minSizes={stacked ? [70, 70] : [250, 200]}
          >
            <DoubleBuffer
              shown={image(shown)}
              next={next && canDecodeAhead(next.image) ? image(next) : undefined}
            />
            <DoubleBuffer shown={label(shown)} next={next && label(next)} />
          </Split>
          <Split name="details" firstPercent={72} minSizes={[300, 220]}>
            <DoubleBuffer shown={runs(shown)} next={next && runs(next)} />
            {details}
          </Split>
        </Split>
      )}
      <Pickers id={id} sample={loaded} view={view} />
    </>
  );
}
