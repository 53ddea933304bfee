import type { ReactNode } from "react";
import type { Match, RunPage } from "../../../../api";
import { Badge, Callout } from "../../../../components";
import { useLocalised, useText } from "../../../../i18n";
import { ClippedText } from "../../../../shared/diff/ClippedText";
import { previewOf, useRegionName } from "../../../../shared/outlines/regionNames";
import type { Page } from "../state";
import { lossOf } from "./loss";
import { LossFigure } from "./LossFigure";
import { strings } from "./strings";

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

function Group({
  name,
  children,
}: {
  name: "quirks" | "missed" | "lost" | "leftovers";
  children: ReactNode[];
}) {
  const text = useText(strings);
  if (children.length === 0) return null;
  return (
    <section data-findings={name}>
      <h4>
        {text[name]} <Badge>{children.length}</Badge>
      </h4>
      <ul>{children}</ul>
    </section>
  );
}

/** Why one run lost points on a page, and what it wrote that went unused. */
export function Findings({ page, run, result }: { page: Page; run: string; result: RunPage }) {
  const text = useText(strings);
  const localised = useLocalised();
  const placeOf = ({ blocks }: Match) => page.regions.findIndex(({ id }) => blocks.includes(id));
  const matches = result.matches.toSorted((a, b) => placeOf(a) - placeOf(b));
  const missed = matches.filter((match) => lossOf(match) === "missed");
  const lost = matches.filter((match) => ["slight", "heavy"].includes(lossOf(match)));
  const matchRow = (match: Match, index: number) => (
    <li key={index} className="row">
      <RegionLinks page={page} ids={match.blocks.slice(0, 1)} />
      <span className="truncate spacer muted">{previewOf(match.kind, match.gt)}</span>
      <LossFigure match={match} />
    </li>
  );
  return (
    <section className="pane" aria-label={text.findings(run)}>
      <header className="pane-bar">
        <h3 className="truncate">{text.findings(run)}</h3>
      </header>
      <div className="page-scroller page-findings">
        {result.missing && <Callout tone="warn">{text.missingHint}</Callout>}
        {missed.length + lost.length === 0 && <p>{text.nothingLost}</p>}
        <Group name="quirks">
          {result.quirks.map(({ message, regions }, index) => (
            <li key={index}>
              {localised(message)} <RegionLinks page={page} ids={regions} />
            </li>
          ))}
        </Group>
        <Group name="missed">{missed.map(matchRow)}</Group>
        <Group name="lost">{lost.map(matchRow)}</Group>
        <Group name="leftovers">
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
        </Group>
        <p className="muted">{text.pickRegion}</p>
      </div>
    </section>
  );
}
