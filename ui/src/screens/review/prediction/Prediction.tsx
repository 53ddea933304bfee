import { useMemo } from "react";
import type { RunResult } from "../../../api";
import { Select } from "../../../components";
import { useText } from "../../../i18n";
import { ClippedText } from "../../../shared/diff/ClippedText";
import { useLayout } from "../../../state";
import { Rendered } from "../../../shared/rendered/Rendered";
import { blocksOf } from "./blocks";
import { strings } from "./strings";

const VIEWS = ["compared", "written", "rendered"] as const;
export type PredictionView = (typeof VIEWS)[number];

/** Only this much is rendered, since a loop can be of any length. The rest is shown as written. */
const MOST_RENDERED = 30_000;

export const usePredictionView = () => useLayout<PredictionView>("review.prediction", "compared");

export function PredictionViewSelect() {
  const text = useText(strings);
  const [view, setView] = usePredictionView();
  return (
    <Select
      small
      variant="ghost"
      className="prediction-view"
      label={text.show}
      value={view}
      options={VIEWS.map((value) => ({ value, label: text.views[value] }))}
      onChange={setView}
    />
  );
}

function RenderedPrediction({ prediction }: { prediction: string }) {
  const blocks = useMemo(() => blocksOf(prediction.slice(0, MOST_RENDERED)), [prediction]);
  return (
    <div className="prediction-rendered">
      {blocks.map(({ kind, content }, index) => (
        <div key={index} data-block={kind} dir="auto">
          {kind === "code" ? (
            content
          ) : (
            <Rendered kind={kind === "table" ? "table" : "text"} markup={content} />
          )}
        </div>
      ))}
      {prediction.length > MOST_RENDERED && <ClippedText text={prediction.slice(MOST_RENDERED)} />}
    </div>
  );
}

interface PredictionProps {
  result: Pick<RunResult, "prediction" | "fault">;
  isRendered?: boolean;
}

/** A run's whole prediction, under what is wrong with it as a whole. */
export function Prediction({ result: { prediction, fault }, isRendered }: PredictionProps) {
  const text = useText(strings);
  return (
    <div className="prediction">
      {fault && <p className="bad">{text.faultHints[fault]}</p>}
      {isRendered ? (
        <RenderedPrediction prediction={prediction ?? ""} />
      ) : (
        <div className="prediction-written">
          <ClippedText text={prediction ?? ""} />
        </div>
      )}
    </div>
  );
}

/** Whether comparing the prediction with the label would say nothing but that all of it is missing. */
export const readsNothing = ({ fault }: Pick<RunResult, "fault">) =>
  fault === "empty" || fault === "refusal";
