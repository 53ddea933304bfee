import { GitCompareArrows } from "lucide-react";
import { useState } from "react";
import type { Filter, RunScore } from "../../api";
import { Button, Callout, Select } from "../../components";
import { common, judgeName, promptGroupName, useText } from "../../i18n";
import { RulesJudgeButton } from "../../shared/runs/RulesJudgeButton";
import { higherIsBetter } from "../../shared/scores/format";
import { metricNames } from "../../shared/scores/metricNames";
import { openAudit, useOverview } from "../../state";
import type { BoardView } from "./boardView";
import { HeadToHeadDialog } from "./HeadToHeadDialog";
import { LabelEffects } from "./LabelEffects";
import { PartialRuns } from "./PartialRuns";
import { RankingTable } from "./RankingTable";
import { RulesHint } from "./RulesHint";
import { TagCounts, Waterfall } from "./RunDetails";
import { AttributeSlices, SchemeSlices } from "./Slices";
import type { AttributeChoice } from "./Slices";
import { strings } from "./strings";

interface BoardSectionProps extends AttributeChoice {
  view: BoardView;
  /** False for an earlier version, which cannot be changed. */
  current: boolean;
}

export function BoardSection({ view, current, ...attributeChoice }: BoardSectionProps) {
  const metrics = useText(metricNames);
  const text = useText(strings);
  const words = useText(common);
  const overview = useOverview();
  const { board, runs } = view;
  const [chosen, setChosen] = useState<string | null>(null);
  const [compared, setCompared] = useState<RunScore | undefined>();
  const detailed = board.judge
    ? (runs.find((run) => run.run_name === chosen) ?? runs[0])
    : undefined;
  const open = (filter?: Filter) => detailed && view.open(detailed, filter);
  const unjudged = overview.runs
    .filter(({ name, judges }) => judges.length === 0 && runs.some((run) => run.run_name === name))
    .map((run) => run.name);
  const hasSecondOpinion = runs.some((run) => run.second_opinion);
  const basis = [
    board.judge && text.judgedBy(judgeName(board.judge)),
    board.metric && text.rankedBy(metrics[board.metric], higherIsBetter(board.metric)),
    words.samples(board.samples),
  ];
  return (
    <section className="board">
      <header className="row">
        <h2>{promptGroupName(board.prompt_group)}</h2>
        <span className="muted spacer">{basis.filter(Boolean).join(" · ")}</span>
        {current && <RulesJudgeButton runs={unjudged} />}
        {board.runs.length > 1 && (
          <Button small icon={GitCompareArrows} onClick={() => setCompared(detailed ?? runs[0])}>
            {text.versus.title}
          </Button>
        )}
      </header>
      <RankingTable view={view} detailed={detailed} onDetail={setChosen} onCompare={setCompared} />
      <PartialRuns view={view} />
      <LabelEffects view={view} />
      {board.judge && <p className="field-hint">{text.tieRule(overview.scheme.tie_gap)}</p>}
      {hasSecondOpinion && current && (
        <Callout tone="neutral">
          <div className="row">
            <p className="spacer">{text.secondOpinion}</p>
            <Button small onClick={() => openAudit("results")}>
              {text.sideBySide}
            </Button>
          </div>
        </Callout>
      )}
      {compared && (
        <HeadToHeadDialog view={view} run={compared} onClose={() => setCompared(undefined)} />
      )}
      {board.metric && (
        <p className="field-hint">
          {text.missingCountsEmpty} {current && <RulesHint />}
        </p>
      )}
      {detailed?.judged && (
        <div className="board-details">
          <section className="board-part">
            <header className="row">
              <h3>{text.makeUp}</h3>
              <Select
                small
                label={words.run}
                value={detailed.run_name}
                options={runs.map(({ run_name }) => ({ value: run_name, label: run_name }))}
                onChange={setChosen}
              />
            </header>
            <Waterfall score={detailed.judged} open={open} />
          </section>
          <section className="board-part">
            <header className="row">
              <h3>{text.tags}</h3>
              <span className="muted truncate">{detailed.run_name}</span>
            </header>
            <TagCounts tags={detailed.top_error_tags} open={open} />
          </section>
        </div>
      )}
      <SchemeSlices view={view} />
      <AttributeSlices view={view} {...attributeChoice} />
    </section>
  );
}
