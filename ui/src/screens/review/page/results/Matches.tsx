import { Tag } from "lucide-react";
import { useCallback } from "react";
import type { Match, RunPage } from "../../../../api";
import { Badge } from "../../../../components";
import { scrollIntoView } from "../../../../components/scrollIntoView";
import { useLocalised, useText } from "../../../../i18n";
import { ClippedText } from "../../../../shared/diff/ClippedText";
import type { Hunk } from "../../../../shared/diff/hunks";
import { CommandButton } from "../../../../shared/keymap/CommandButton";
import { useRegionName } from "../../../../shared/outlines/regionNames";
import { pointAtHunk } from "../../../../shared/places/pointing";
import type { RunView } from "../../runs/useRunView";
import { MatchView } from "../content";
import { setPageFocus, type Page } from "../state";
import { storedContent } from "../usePageDoubts";
import { lossOf } from "./loss";
import { LossFigure } from "./LossFigure";
import { strings } from "./strings";
import { Tags } from "./Tags";

interface RunMatchesProps {
  page: Page;
  block: string;
  run: string;
  result: RunPage;
  view: RunView;
}

function RunMatches({ page, block, run, result, view }: RunMatchesProps) {
  const text = useText(strings);
  const localised = useLocalised();
  const nameOf = useRegionName();
  const focused = run === view.run;
  const matches = result.matches.filter(({ blocks }) => blocks.includes(block));
  const absorbed = result.leftovers.filter(({ absorbed_by }) => absorbed_by === block);
  const quirks = result.quirks.filter(({ regions }) => !block || regions.includes(block));
  const iou = result.regions.find(({ partner }) => partner === block)?.iou;
  const others = page.regions.filter(
    ({ id }) => id !== block && matches.some(({ blocks }) => blocks.includes(id)),
  );
  const differs = matches.some((match) => match.edits > 0 || lossOf(match) !== "none");
  const [only] = matches.length === 1 ? matches : [];
  const { id } = page;
  const content = storedContent(page);
  const showHunk = useCallback(
    ({ gt }: Match, hunk: Hunk) => {
      // A match can hold the contents of several regions.
      const start = gt.indexOf(content);
      const within = { ...hunk, from: hunk.from - start, to: hunk.to - start };
      if (start >= 0 && within.from >= 0 && within.to <= content.length)
        pointAtHunk({ sample: id, region: block || undefined }, content, within);
    },
    [id, block, content],
  );
  return (
    <article className="run-matches" data-run={run} aria-current={focused || undefined}>
      <header ref={focused ? scrollIntoView : undefined} onClick={() => view.setFocus({ run })}>
        <b className="truncate">{run}</b>
        {result.missing && <Badge tone="bad">{text.missing}</Badge>}
        <Tags tags={result.region_tags[block]} />
        {typeof iou === "number" && <span className="muted">IoU {iou.toFixed(2)}</span>}
        {only && <LossFigure match={only} />}
        {page.region && (
          <CommandButton
            command="tags"
            icon={Tag}
            onClick={() => setPageFocus(page.id, { picker: "regionTags" })}
          />
        )}
      </header>
      {others.length > 0 && <p className="muted">{text.together(others.map(nameOf).join(", "))}</p>}
      {quirks.map(({ message }, index) => (
        <p key={index} className="warn">
          {localised(message)}
        </p>
      ))}
      {!result.missing &&
        (focused || differs) &&
        matches.map((match, index) => (
          <div key={index}>
            {!only && (
              <p>
                <LossFigure match={match} />
              </p>
            )}
            <MatchView match={match} onChoose={showHunk} />
          </div>
        ))}
      {absorbed.map(({ content }, index) => (
        <p key={index}>
          <span className="muted">{text.absorbed}</span> <ClippedText text={content} />
        </p>
      ))}
      {matches.length + absorbed.length === 0 && <p className="muted">{text.noMatch}</p>}
    </article>
  );
}

/** What every run matched to the content in view. */
export function Matches({
  runs,
  ...props
}: Pick<RunMatchesProps, "page" | "block" | "view"> & { runs: Partial<Record<string, RunPage>> }) {
  const text = useText(strings);
  const { region } = props.page;
  return (
    <section className="pane" aria-label={text.matches}>
      <header className="pane-bar">
        <h3>{text.matches}</h3>
        <span className="muted truncate">
          {region?.ignore ? text.ignored : region?.scored === false && text.notScored}
        </span>
      </header>
      <div key={props.block} className="page-scroller">
        {props.view.runs.map((run) => {
          const result = runs[run];
          return result && <RunMatches key={run} run={run} result={result} {...props} />;
        })}
      </div>
    </section>
  );
}
