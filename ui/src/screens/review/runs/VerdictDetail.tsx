import { Gavel, Minus, Plus } from "lucide-react";
import type { RunResult, SampleView, VerdictView } from "../../../api";
import { Badge } from "../../../components";
import {
  formatChange,
  judgeName,
  shortName,
  useLocalised,
  useSchemeNames,
  useText,
} from "../../../i18n";
import { NoteField } from "../../../shared/editor";
import { Reason } from "../../../shared/editor/Reason";
import { modelJudge } from "../../../shared/inference/servedJudge";
import { CommandButton } from "../../../shared/keymap/CommandButton";
import { useHasJudge, useOverview } from "../../../state";
import type { NamedResult } from "./groups";
import { rejudge } from "./rejudge";
import { strings } from "./strings";
import { useVerdictDoubt } from "./useVerdictDoubts";

/** The judge's tags, and what a person added to them or took away. */
function Tags({ result: { verdict, error_tags: chosen } }: { result: RunResult }) {
  const text = useText(strings);
  const names = useSchemeNames();
  const judged = verdict?.error_tags ?? [];
  return (
    <div className="verdict-tags">
      {[...new Set([...judged, ...chosen])].map((tag) => {
        const added = !judged.includes(tag);
        const removed = !chosen.includes(tag);
        const change = added ? text.tagAdded : removed ? text.tagRemoved : undefined;
        return (
          <Badge key={tag} tone={added ? "accent" : "neutral"} title={change}>
            {added && <Plus size={11} aria-label={change} />}
            {removed && <Minus size={11} aria-label={change} />}
            {removed ? <s>{names.tag(tag)}</s> : names.tag(tag)}
          </Badge>
        );
      })}
    </div>
  );
}

function SecondOpinion({ verdict }: { verdict: VerdictView }) {
  const text = useText(strings);
  const localised = useLocalised();
  const names = useSchemeNames();
  const marks = useOverview().scheme.dimensions.map(
    (dimension) => `${shortName(dimension)} ${verdict.dimension_scores[dimension.id] ?? "–"}`,
  );
  return (
    <p>
      <Badge>{text.secondOpinion}</Badge> <span className="muted">{judgeName(verdict.judge)}</span>{" "}
      {[...marks, ...verdict.error_tags.map(names.tag), localised(verdict.reason)]
        .filter(Boolean)
        .join(" · ")}
    </p>
  );
}

function Doubt({ sample, run }: { sample: string; run: string }) {
  const text = useText(strings);
  const localised = useLocalised();
  const doubt = useVerdictDoubt(sample, run);
  if (!doubt) return null;
  return (
    <div className="warn verdict-doubt">
      {text.doubtfulBecause(formatChange(doubt.points))}
      <ul>
        {doubt.reasons.map(localised).map((reason) => (
          <li key={reason}>{reason}</li>
        ))}
      </ul>
      {doubt.overtakes && text.overtakes(doubt.overtakes)}
    </div>
  );
}

/**
 * One run's verdict. `named` adds the run's name, for when several runs made the same prediction.
 */
export function VerdictDetail({
  sample,
  result,
  named,
}: {
  sample: SampleView;
  result: NamedResult;
  named: boolean;
}) {
  const text = useText(strings);
  const localised = useLocalised();
  const { run, verdict, severe, stale, outdated, second_opinions } = result;
  const { runs } = useOverview();
  const hasJudge = useHasJudge();
  const parameters = Object.entries(result.request_parameters ?? {});
  return (
    <div className="verdict" data-verdict={run}>
      {hasJudge && (
        <p className="muted">
          {named && <b>{run} · </b>}
          {verdict ? text.judgedBy(judgeName(verdict.judge)) : text.noVerdict}
        </p>
      )}
      {verdict && localised(verdict.reason) && (
        <p>
          <Reason>{localised(verdict.reason)}</Reason>
        </p>
      )}
      {verdict && severe.length > 0 && (
        <p className="bad">{text.severeBecause(severe.map(localised))}</p>
      )}
      {stale && <p className="warn">{outdated ? text.outdatedBecause : text.staleBecause}</p>}
      {!outdated &&
        (stale || !verdict) &&
        result.prediction !== null &&
        modelJudge(runs.find(({ name }) => name === run)) && (
          <p>
            <CommandButton
              command="rejudge"
              icon={Gavel}
              keyHint
              onClick={() => rejudge(sample.id, run, runs)}
            >
              {text.rejudge}
            </CommandButton>
          </p>
        )}
      <Doubt sample={sample.id} run={run} />
      <Tags result={result} />
      {second_opinions.map((opinion) => (
        <SecondOpinion key={judgeName(opinion.judge)} verdict={opinion} />
      ))}
      {parameters.length > 0 && (
        <p className="muted">
          {text.askedWith}{" "}
          {parameters.map(([name, value]) => `${name} ${JSON.stringify(value)}`).join(" · ")}
        </p>
      )}
      <NoteField
        sample={sample}
        run={run}
        label={hasJudge ? text.note : text.noteOn(run)}
        className="verdict-note"
      />
    </div>
  );
}
