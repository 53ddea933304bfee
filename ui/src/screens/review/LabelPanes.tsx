import type { ReactNode } from "react";
import { useOperation, type SampleView } from "../../api";
import { Split } from "../../components/Split";
import { ImagePane } from "../../shared/image/ImagePane";
import { isReadiedAhead } from "../../shared/image/viewport";
import { useReviewCommands } from "../../shared/keymap/keys";
import { useLayout } from "../../state";
import { Ahead } from "./Ahead";
import type { ReviewPlace } from "./doubts/useDoubtStepper";
import { isDocument } from "./page/state";
import { Pickers } from "./runs/Pickers";
import { RunsPane } from "./runs/RunsPane";
import { useRunCommands } from "./runs/useRunCommands";
import type { RunView } from "./runs/useRunView";
import { LabelPane } from "./sample/LabelPane";

interface LabelPanesProps {
  /** It can lag behind `place`, and at first there is none. */
  shown: SampleView | undefined;
  place: ReviewPlace;
  nextId: string | undefined;
  view: RunView;
  details: ReactNode;
}

/** The image, the label and the runs' verdicts of a sample of text or code. */
export function LabelPanes({ shown, place, nextId, view, details }: LabelPanesProps) {
  const { id } = place;
  const loaded = shown?.id === id ? shown : undefined;
  const [stacked, setStacked] = useLayout("review.stacked", false);
  const stack = () => setStacked(!stacked);
  const following = useOperation("sample", { id: nextId ?? id }).data;
  const next = following && !isDocument(following) ? following : undefined;
  const image = (sample: SampleView) => ({
    sample: sample.id,
    pane: <ImagePane sample={sample} />,
  });
  const label = (sample: SampleView) => ({
    sample: sample.id,
    pane: <LabelPane sample={sample} place={place} stacked={stacked} onStack={stack} />,
  });
  const runs = (sample: SampleView) => ({
    sample: sample.id,
    pane: <RunsPane sample={sample} view={view} />,
  });

  useRunCommands(id, loaded, view);
  useReviewCommands("sample", { stack });

  return (
    <>
      {shown && (
        <Split name="runs" vertical share={view.runs.length > 0 ? 50 : 76} least={[140, 150]}>
          <Split
            key={String(stacked)}
            name={stacked ? "stacked" : "label"}
            vertical={stacked}
            share={50}
            least={stacked ? [70, 70] : [250, 200]}
          >
            <Ahead
              shown={image(shown)}
              next={next && isReadiedAhead(next.image) ? image(next) : undefined}
            />
            <Ahead shown={label(shown)} next={next && label(next)} />
          </Split>
          <Split name="details" share={72} least={[300, 220]}>
            <Ahead shown={runs(shown)} next={next && runs(next)} />
            {details}
          </Split>
        </Split>
      )}
      <Pickers id={id} sample={loaded} view={view} />
    </>
  );
}
