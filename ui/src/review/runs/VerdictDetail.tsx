import { Minus, Plus } from "lucide-react";
import type { RunResult, SampleView, VerdictView } from "../../api";
import { Badge } from "../../components";
import { NoteField } from "../../editor";
import { judgeName, useLocalised, useSchemeNames, useText } from "../../i18n";
import { useOverview } from "../../state";
import type { NamedResult } from "./groups";
import { strings } from "./strings";

/** What a person changed among the judge's tags. The tags that count are in the run's row. */
function TagChanges({ result }: { result: RunResult }) {
  const text = useText(strings);
  const names = useSchemeNames();
  const chosen = result.override.error_tags;
  if (!chosen) return null;
  const judged = result.verdict?.error_tags ?? [];
  const changes = [
    { tags: chosen.filter((tag) => !judged.includes(tag)), Icon: Plus, title: text.tagAdded },
    { tags: judged.filter((tag) => !chosen.includes(tag)), Icon: Minus, title: text.tagRemoved },
  ];
  return changes.map(({ tags, Icon, title }) =>
    tags.map((tag) => (
      <Badge key={tag} tone={Icon === Plus ? "accent" : "neutral"} title={title}>
        <Icon size={11} aria-label={title} />
        {names.tag(tag)}
      </Badge>
    )),
  );
}

function SecondOpinion({ verdict }: { verdict: VerdictView }) {
  const text = useText(strings);
  const localised = useLocalised();
  const names = useSchemeNames();
  const marks = useOverview().scheme.dimensions.map(
    ({ id, short }) => `${localised(short)} ${verdict.dimension_scores[id] ?? "–"}`,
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

/** `named` tells it from the verdicts on the same prediction by other runs. */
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
  const { run, verdict, severe, stale, second_opinions } = result;
  return (
    <div className="verdict" data-verdict={run}>
      <div className="verdict-words">
        <p>
          {named && <b>{run} </b>}
          {verdict && localised(verdict.reason)}{" "}
          <span className="muted">
            {verdict ? `— ${judgeName(verdict.judge)}` : text.noVerdict}
          </span>{" "}
          <TagChanges result={result} />
        </p>
        {verdict && severe.length > 0 && (
          <p className="bad">{text.severeBecause(severe.map(localised))}</p>
        )}
        {stale && <p className="warn">{text.staleBecause}</p>}
        {second_opinions.map((opinion) => (
          <SecondOpinion key={judgeName(opinion.judge)} verdict={opinion} />
        ))}
      </div>
      <NoteField sample={sample} run={run} label={text.note} className="verdict-note" />
    </div>
  );
}
