import type { ReactNode } from "react";
import type { RunPage } from "../../../../api";
import { Badge, Callout } from "../../../../components";
import { useLocalised, useText } from "../../../../i18n";
import { ClippedText } from "../../../../shared/diff/ClippedText";
import { previewOf, useRegionName } from "../../../../shared/outlines/regionNames";
import {
  Prediction,
  PredictionViewSelect,
  readsNothing,
  usePredictionView,
} from "../../prediction/Prediction";
import type { Page } from "../state";
import { costliestFirst, mainCause, type CostedMatch } from "./loss";
import { LossFigure } from "./LossFigure";
import { strings } from "./strings";

/** How many losses are listed. The smaller ones are folded away. */
const LISTED = 8;

const formatPoints = (points: number) => (points < 0.05 ? "<0.1" : points.toFixed(1));

function RegionLinks({ page, ids }: { page: Page; ids: string[] }) {
  const nameOf = useRegionName();
  return page.regions
    .filter(({ id }) => ids.includes(id))
    .map((region) => (
      <button key={region.id} type="button" className="link" onClick={() => page.choose(region.id)}>
        {nameOf(region)}
      </button>
    ));
}

interface FoldedProps {
  name: "smaller" | "quirks" | "leftovers";
  children: ReactNode[];
}

function Folded({ name, children }: FoldedProps) {
  const text = useText(strings);
  if (children.length === 0) return null;
  return (
    <details data-findings={name}>
      <summary>
        {text[name]} <Badge>{children.length}</Badge>
      </summary>
      <ul>{children}</ul>
    </details>
  );
}

interface FindingsProps {
  page: Page;
  run: string;
  result: RunPage;
}

function Losses({ page, run, result }: FindingsProps) {
  const text = useText(strings);
  const localised = useLocalised();
  const losses = costliestFirst(result);
  const cause = mainCause(losses);
  const fault = page.sample.runs[run]?.fault;
  const lost = formatPoints(100 - (result.figures.score ?? 100));
  const sentence = () => {
    if (!cause) return text.nothingLost;
    if (fault === "loop" || fault === "cut_short") return text.lostByFault[fault](run, lost);
    const part = formatPoints(cause.points);
    const how = text.causes[cause.how](text.counted[cause.kind](cause.count));
    return part === lost ? text.lostBy(run, lost, how) : text.lostMostlyBy(run, lost, part, how);
  };
  const row = ({ match, points }: CostedMatch, index: number) => (
    <li key={index} className="row">
      <b className="page-points">{formatPoints(points)}</b>
      <RegionLinks page={page} ids={match.blocks.slice(0, 1)} />
      <span className="truncate spacer muted">{previewOf(match.kind, match.gt)}</span>
      <LossFigure match={match} />
    </li>
  );
  return (
    <>
      <p className="page-cause">{sentence()}</p>
      {cause && <ul data-findings="losses">{losses.slice(0, LISTED).map(row)}</ul>}
      <Folded name="smaller">{losses.slice(LISTED).map(row)}</Folded>
      <Folded name="quirks">
        {result.quirks.map(({ message, regions }, index) => (
          <li key={index}>
            {localised(message)} <RegionLinks page={page} ids={regions} />
          </li>
        ))}
      </Folded>
      <Folded name="leftovers">
        {result.leftovers.map(({ kind, content, absorbed_by }, index) => (
          <li key={index}>
            <span className="muted">
              {text.kinds[kind]}
              {absorbed_by && ` · ${text.absorbedBy} `}
            </span>
            {absorbed_by && <RegionLinks page={page} ids={[absorbed_by]} />}
            <p className="page-leftover mono">
              <ClippedText text={content} />
            </p>
          </li>
        ))}
      </Folded>
    </>
  );
}

/** Why one run lost points on a page, or its whole prediction. */
export function Findings(props: FindingsProps) {
  const { page, run, result } = props;
  const text = useText(strings);
  const [shownAs] = usePredictionView();
  const predicted = page.sample.runs[run];
  const body = () => {
    if (result.missing || !predicted) return <Callout tone="warn">{text.missingHint}</Callout>;
    if (shownAs === "compared" && !readsNothing(predicted)) return <Losses {...props} />;
    return <Prediction result={predicted} isRendered={shownAs === "rendered"} />;
  };
  return (
    <section className="pane" aria-label={text.findings(run)}>
      <header className="pane-bar">
        <h3 className="truncate">{run}</h3>
        {!result.missing && <PredictionViewSelect />}
      </header>
      <div className="page-scroller page-findings" tabIndex={0}>
        {body()}
      </div>
    </section>
  );
}
