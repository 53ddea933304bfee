import { useEffect, useRef } from "react";
import type { SampleView } from "../../../api";
import { useText } from "../../../i18n";
import { TextDiff } from "../../../shared/diff/TextDiff";
import { useHasJudge } from "../../../state";
import { PredictionDiff } from "../diff/PredictionDiff";
import {
  Prediction,
  PredictionViewSelect,
  readsNothing,
  usePredictionView,
} from "../prediction/Prediction";
import type { Group, NamedResult } from "./groups";
import { strings } from "./strings";
import type { RunView } from "./useRunView";
import { VerdictDetail } from "./VerdictDetail";

/** How many of the runs that share a prediction show their verdict. Any other does once it is focused. */
const SHOWN_VERDICTS = 4;

interface DetailsProps {
  sample: SampleView;
  view: RunView;
}

function Comparison({ sample, view }: DetailsProps) {
  const text = useText(strings);
  const [first = "", second = ""] = view.pins;
  const [left = "", right = ""] = view.pins.map((run) => sample.runs[run]?.prediction ?? "");
  return (
    <div className="run-comparison">
      <div className="diff-bar">
        <span className="diff-legend" aria-label={text.comparing(first, second)}>
          <del>{first}</del> <ins>{second}</ins>
        </span>
        {left === right && <span className="muted">{text.identical}</span>}
      </div>
      <TextDiff key={first} left={left} right={right} layout={view.layout} byRules />
    </div>
  );
}

function GroupCard({ sample, view, group }: DetailsProps & { group: Group }) {
  const text = useText(strings);
  const [first] = group;
  const { run, prediction } = first;
  const hasJudge = useHasJudge();
  const [shownAs] = usePredictionView();
  const isFocused = (result: NamedResult) => result.run === view.run;
  const focused = group.some(isFocused);
  const focusedFirst = [...group.filter(isFocused), ...group.filter((it) => !isFocused(it))];
  const names = group.map((result) => result.run).join(" = ");
  const heading = (
    <>
      <h3 className="truncate" title={names}>
        {names}
      </h3>
      {prediction !== null && <PredictionViewSelect />}
    </>
  );
  return (
    <article className="run-card" aria-current={focused || undefined}>
      <div className="run-card-parts" data-judged={hasJudge}>
        <div className="run-card-diff">
          {prediction === null ? (
            <div className="diff-bar">
              {heading}
              <span className="muted">{text.noPrediction}</span>
            </div>
          ) : shownAs !== "compared" || readsNothing(first) ? (
            <>
              <div className="diff-bar">{heading}</div>
              <Prediction result={first} isRendered={shownAs === "rendered"} />
            </>
          ) : (
            <PredictionDiff
              key={prediction}
              sample={sample}
              run={run}
              prediction={prediction}
              heading={heading}
              focused={focused}
              layout={view.layout}
              onUse={() => {
                if (!focused) view.setFocus({ run });
              }}
            />
          )}
        </div>
        <div className="run-card-verdicts">
          <div>
            {focusedFirst.slice(0, hasJudge ? SHOWN_VERDICTS : 1).map((result) => (
              <VerdictDetail
                key={result.run}
                sample={sample}
                result={result}
                named={group.length > 1}
              />
            ))}
          </div>
        </div>
      </div>
    </article>
  );
}

/** The diffs and verdicts of the open runs. They scroll apart from the scores, which stay in view. */
export function RunDetails({ sample, view, groups }: DetailsProps & { groups: Group[] }) {
  const scroller = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const area = scroller.current;
    const card = area?.querySelector<HTMLElement>(".run-card[aria-current]");
    area?.scrollTo({ top: view.comparing ? 0 : (card?.offsetTop ?? 0) });
  }, [sample.id, view.run, view.comparing]);

  return (
    <div ref={scroller} className="run-details">
      {view.comparing && <Comparison key={`pins ${sample.id}`} sample={sample} view={view} />}
      <div key={sample.id} className="run-cards" data-layout={view.layout}>
        {groups
          .filter((group) => group.some(({ run }) => view.isOpen(run)))
          .map((group) => (
            <GroupCard key={group[0].run} sample={sample} view={view} group={group} />
          ))}
      </div>
    </div>
  );
}
