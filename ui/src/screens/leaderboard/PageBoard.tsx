import { GitCompareArrows } from "lucide-react";
import { useState } from "react";
import type { RunScore } from "../../api";
import { Button, Select } from "../../components";
import { common, promptGroupName, useText } from "../../i18n";
import type { BoardView } from "./boardView";
import { HeadToHeadDialog } from "./HeadToHeadDialog";
import { LabelEffects } from "./LabelEffects";
import { PageBreakdown } from "./PageBreakdown";
import { pageStrings } from "./pageStrings";
import { PartialRuns } from "./PartialRuns";
import { RankingTable } from "./RankingTable";
import { TagCounts } from "./RunDetails";
import { SchemeSlices } from "./Slices";
import { strings } from "./strings";

function PageTags({ view }: { view: BoardView }) {
  const text = useText(pageStrings);
  const { tags } = useText(strings);
  const words = useText(common);
  const [chosen, setChosen] = useState<string | null>(null);
  const tagged = view.runs.filter((run) => run.top_error_tags.length > 0);
  const run = tagged.find(({ run_name }) => run_name === chosen) ?? tagged[0];
  return (
    <section className="board-part page-tags">
      <header className="row">
        <h3>{tags}</h3>
        {run && (
          <Select
            small
            label={words.run}
            value={run.run_name}
            options={tagged.map(({ run_name }) => ({ value: run_name, label: run_name }))}
            onChange={setChosen}
          />
        )}
      </header>
      {run ? (
        <TagCounts tags={run.top_error_tags} open={(filter) => view.open(run, filter)} />
      ) : (
        <p className="muted">{text.noTags}</p>
      )}
    </section>
  );
}

/** A board that is scored as OmniDocBench scores pages. It has no judge. */
export function PageBoard({ view }: { view: BoardView }) {
  const text = useText(pageStrings);
  const words = useText(common);
  const { versus } = useText(strings);
  const [compared, setCompared] = useState<RunScore | undefined>();
  const { board } = view;
  const hasCdm = board.runs.some((run) => typeof run.pages?.figures.formula_cdm === "number");
  return (
    <section className="board">
      <header className="row">
        <h2>{promptGroupName(board.prompt_group)}</h2>
        <span className="muted spacer">{`${text.basis} · ${words.samples(board.samples)}`}</span>
        {board.runs.length > 1 && (
          <Button small icon={GitCompareArrows} onClick={() => setCompared(view.runs[0])}>
            {versus.title}
          </Button>
        )}
      </header>
      <RankingTable view={view} onCompare={setCompared} />
      <PartialRuns view={view} />
      <LabelEffects view={view} />
      {compared && (
        <HeadToHeadDialog view={view} run={compared} onClose={() => setCompared(undefined)} />
      )}
      <p className="field-hint">
        {text.lowerIsBetter} {hasCdm && text.approximate}
      </p>
      <PageBreakdown view={view} />
      <SchemeSlices view={view} />
      <PageTags view={view} />
    </section>
  );
}
