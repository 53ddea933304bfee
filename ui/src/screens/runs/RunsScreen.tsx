import { Layers, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { write } from "../../api";
import type { RunChange, RunInfo, RunScore } from "../../api";
import { Badge, Button, classes, Empty, IconButton, Select, IfAllowed } from "../../components";
import { common, formatCount, judgeName, promptGroupName, useText } from "../../i18n";
import { openInferenceDialog } from "../../shared/inference/open";
import { strings as callStrings } from "../../shared/inference/strings";
import { AddRunButton } from "../../shared/runs/AddRunButton";
import { RulesJudgeButton } from "../../shared/runs/RulesJudgeButton";
import { formatScore } from "../../shared/scores/format";
import { metricNames } from "../../shared/scores/metricNames";
import { useRunScores } from "../../shared/scores/useRunScores";
import { stepHistory } from "../../shared/undo/undo";
import { openSamples, toast, toastError, useIsDocumentScheme, useOverview } from "../../state";
import { EditRunDialog } from "./EditRunDialog";
import { strings } from "./strings";

function CallButton({ task, run }: { task: "predict" | "judge" | "describe"; run?: string }) {
  const { buttons, titles } = useText(callStrings);
  return (
    <IfAllowed to="start_calls">
      <Button
        small={run !== undefined}
        title={titles[task]}
        onClick={() => openInferenceDialog({ task, run })}
      >
        {buttons[task]}
      </Button>
    </IfAllowed>
  );
}

/** The cells of a run's coverage and score. A hidden run has neither. */
function Standing({ run }: { run: string }) {
  const metrics = useText(metricNames);
  const isOwn = ({ run_name }: RunScore) => run_name === run;
  const board = useRunScores().boards.find(({ runs }) => runs.some(isOwn));
  const scored = board?.runs.find(isOwn);
  if (!board || !scored) return <td colSpan={2} />;
  const { answered, expected } = scored.coverage;
  const isShort = answered < expected;
  const lacking = board.judge ? "missing" : "unpredicted";
  return (
    <>
      <td className="number" data-column="coverage">
        <button
          type="button"
          className={classes("link", isShort && "warn")}
          onClick={() => openSamples(isShort ? { run, flags: [lacking] } : { run })}
        >
          {`${formatCount(answered)}/${formatCount(expected)}`}
        </button>
      </td>
      <td className="number" data-column="score">
        {board.metric && <span className="muted">{metrics[board.metric]} </span>}
        <b>{formatScore(scored.score, board.metric)}</b>
      </td>
    </>
  );
}

interface RunRowProps {
  run: RunInfo;
  judging: boolean;
  onEdit: () => void;
}

function RunRow({ run, judging, onEdit }: RunRowProps) {
  const text = useText(strings);
  const change = (part: Omit<RunChange, "run">) =>
    void write("change_run", { run: run.name, ...part }).catch(toastError);
  const remove = async () => {
    if ((await write("remove_run", { run: run.name }).catch(toastError)) === undefined) return;
    toast(text.removed(run.name), { action: { label: text.undo, run: () => stepHistory("undo") } });
  };
  const primary = run.judges.find((judge) => judge.primary);
  return (
    <tr data-run={run.name} className={run.hidden ? "muted" : undefined}>
      <th scope="row">{run.name}</th>
      <Standing run={run.name} />
      <td>{promptGroupName(run.prompt_group)}</td>
      <td hidden={!judging}>
        <div className="row">
          {run.judges.some((judge) => !judge.primary) ? (
            <Select
              small
              label={text.primaryJudge}
              value={primary?.key ?? null}
              options={run.judges.map(({ key, judge }) => ({
                value: key,
                label: judgeName(judge),
              }))}
              onChange={(primary_judge) => change({ primary_judge })}
            />
          ) : (
            <span className={primary ? undefined : "muted"}>
              {primary ? judgeName(primary.judge) : text.unjudged}
            </span>
          )}
          {primary?.built_in && <Badge>{text.builtIn}</Badge>}
        </div>
      </td>
      {(["diagnostic", "hidden"] as const).map((flag) => (
        <td key={flag} className="runs-flag">
          <input
            type="checkbox"
            name={flag}
            aria-label={`${text[flag]}: ${run.name}`}
            checked={run[flag]}
            onChange={(event) => change({ [flag]: event.target.checked })}
          />
        </td>
      ))}
      <td>
        <div className="row runs-actions">
          {!run.judges.some((judge) => judge.built_in) && <RulesJudgeButton runs={[run.name]} />}
          <CallButton task="predict" run={run.name} />
          {judging && <CallButton task="judge" run={run.name} />}
          <IconButton icon={Pencil} label={text.edit(run.name)} onClick={onEdit} />
          <IconButton icon={Trash2} label={text.remove(run.name)} onClick={() => void remove()} />
        </div>
      </td>
    </tr>
  );
}

export function RunsScreen() {
  const text = useText(strings);
  const words = useText(common);
  const { runs } = useOverview();
  const documents = useIsDocumentScheme();
  const judging = !documents || runs.some((run) => run.judges.length > 0);
  const [editing, setEditing] = useState<RunInfo | null>(null);
  if (runs.length === 0) {
    return (
      <Empty icon={Layers} title={text.none} hint={text.noneHint}>
        <AddRunButton />
        <CallButton task="predict" />
      </Empty>
    );
  }
  return (
    <div className="page runs-page">
      <div className="stack">
        <header className="row">
          <div className="spacer">
            <h1>{text.title}</h1>
            <p className="muted">{judging ? text.intro : text.pagesIntro}</p>
          </div>
          <CallButton task="describe" />
          <CallButton task="predict" />
          {judging && <CallButton task="judge" />}
          <AddRunButton />
        </header>
        <div className="card">
          <table className="table">
            <thead>
              <tr>
                <th>{words.run}</th>
                <th className="number">{text.coverage}</th>
                <th className="number">{text.score}</th>
                <th>{text.promptGroup}</th>
                <th hidden={!judging}>{text.primaryJudge}</th>
                <th className="runs-flag" title={text.diagnosticHint}>
                  {text.diagnostic}
                </th>
                <th className="runs-flag" title={text.hiddenHint}>
                  {text.hidden}
                </th>
                <th>
                  <span className="visually-hidden">{text.actions}</span>
                </th>
              </tr>
            </thead>
            <tbody>
              {runs.map((run) => (
                <RunRow key={run.name} run={run} judging={judging} onEdit={() => setEditing(run)} />
              ))}
            </tbody>
          </table>
        </div>
      </div>
      {editing && <EditRunDialog run={editing} onClose={() => setEditing(null)} />}
    </div>
  );
}
