import { Check } from "lucide-react";
import { useState } from "react";
import { useAsyncAction, useOperation, write, mayCall } from "../../api";
import type { ChangedVerdict, GoldRanking, Judge, JudgeChange, RankedJudge } from "../../api";
import { Button, Callout, classes, ErrorCallout, Select } from "../../components";
import {
  canBeAsked,
  formatCount,
  formatDecimal,
  formatSigned,
  judgeName,
  useText,
} from "../../i18n";
import { openInferenceDialog } from "../../shared/inference/open";
import { stepHistory } from "../../shared/undo/undo";
import { openReview, toast, useShownRunCount } from "../../state";
import { keyOf, WithInterval } from "./RankingTable";
import { strings } from "./strings";

function Parts({ change }: { change: JudgeChange }) {
  const text = useText(strings);
  const [earlier, own] = change.tokens.map((tokens) => tokens !== null && formatCount(tokens));
  return (
    <>
      <table className="table judge-parts">
        <thead>
          <tr>
            <td />
            <th className="number">{text.verdicts}</th>
            <th className="number">{text.fixed}</th>
            <th className="number">{text.broken}</th>
            <th className="number">{text.figures.mean_error[0]}</th>
            <th className="number">{text.errorChange}</th>
          </tr>
        </thead>
        <tbody>
          {(["open", "held_back"] as const).map((name) => {
            const { verdicts, fixed, broken, mean_errors: errors, error_gap: gap } = change[name];
            return (
              <tr key={name} data-part={name}>
                <th scope="row">{text.parts[name]}</th>
                <td className="number">{formatCount(verdicts)}</td>
                <td className={classes("number", fixed > 0 && "good")}>{formatCount(fixed)}</td>
                <td className={classes("number", broken > 0 && "bad")}>{formatCount(broken)}</td>
                <td className="number">
                  {errors?.map((error) => formatDecimal(error, 1)).join(" → ") ?? "–"}
                </td>
                <td className="number">
                  <WithInterval value={gap} format={(value) => formatSigned(value, 1)} />
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      <p className="muted">
        {own && text.tokens(own, earlier || null)} {text.changedHint} {text.heldBackHint}
      </p>
    </>
  );
}

function Changed({ kind, verdicts }: { kind: "fixed" | "broken"; verdicts: ChangedVerdict[] }) {
  const text = useText(strings);
  const hasSeveralRuns = useShownRunCount() > 1;
  const open = ({ run, sample }: ChangedVerdict) => {
    const ids = verdicts.filter((other) => other.run === run).map((other) => other.sample);
    openReview({ queue: "all", filter: { run, ids } }, sample);
  };
  const hasReasons = verdicts.some(({ reasons }) => reasons[1]);
  if (verdicts.length === 0) return null;
  return (
    <table className="table judge-changed" data-changed={kind}>
      <thead>
        <tr>
          <th className={kind === "fixed" ? "good" : "bad"}>{text[kind]}</th>
          <th className="number">{text.axes.people}</th>
          <th className="number">{text.before}</th>
          <th className="number">{text.after}</th>
          <th>
            <span className={hasReasons ? undefined : "visually-hidden"}>{text.reason}</span>
          </th>
        </tr>
      </thead>
      <tbody>
        {verdicts.map((verdict) => (
          <tr key={`${verdict.run}\n${verdict.sample}`}>
            <th scope="row" className="truncate">
              <button type="button" className="link" onClick={() => open(verdict)}>
                {verdict.sample}
              </button>
              {hasSeveralRuns && <span className="muted"> {verdict.run}</span>}
            </th>
            {[verdict.people, ...verdict.scores].map((score, index) => (
              <td key={index} className="number">
                {formatDecimal(score, 0)}
              </td>
            ))}
            <td className="truncate" title={verdict.reasons[1]}>
              {verdict.reasons[1]}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Makes a judge the primary one. If it has more to mark, the dialog that asks it opens instead. */
function useAdoption(judge: Judge) {
  const text = useText(strings);
  return useAsyncAction(async () => {
    const { unjudged } = await write("adopt_judge", judge);
    if (unjudged === 0) {
      const action = { label: text.undo, run: () => stepHistory("undo") };
      toast(text.adopted(judgeName(judge)), { action });
    } else if (canBeAsked(judge)) openInferenceDialog({ task: "judge", purpose: "adopt", judge });
    else return text.unjudged(unjudged);
    return null;
  });
}

/** What one judge fixes and breaks in place of another. */
export function JudgeChangeView({ ranking, row }: { ranking: GoldRanking; row: RankedJudge }) {
  const text = useText(strings);
  const { judge } = row;
  const others = ranking.judges.filter((other) => other !== row).map((other) => other.judge);
  const [chosen, setChosen] = useState("");
  const against = others.find((other) => keyOf(other) === chosen);
  const { data, error } = useOperation("judge_change", { source: ranking.source, judge, against });
  const adoption = useAdoption(judge);
  const hasChange = data && data.open.verdicts + data.held_back.verdicts > 0;
  return (
    <div className="stack judge-change">
      <header className="row">
        <h2 className="truncate">{judgeName(judge)}</h2>
        <span className="muted">{text.inPlaceOf}</span>
        <Select
          small
          label={text.inPlaceOf}
          value={against ? chosen : ""}
          options={[
            { value: "", label: text.primaryJudge },
            ...others.map((other) => ({ value: keyOf(other), label: judgeName(other) })),
          ]}
          onChange={setChosen}
        />
        <span className="spacer" />
        {!row.primary && mayCall("adopt_judge") && (
          <Button
            icon={Check}
            title={text.adoptHint}
            disabled={adoption.isPending}
            onClick={() => adoption.run()}
          >
            {text.adopt}
          </Button>
        )}
      </header>
      <ErrorCallout error={error ?? adoption.error} />
      {adoption.data && <Callout tone="warn">{adoption.data}</Callout>}
      {data && !hasChange && <p className="muted">{text.nothingToCompare}</p>}
      {hasChange && (
        <>
          <Parts change={data} />
          <Changed kind="broken" verdicts={data.broken} />
          <Changed kind="fixed" verdicts={data.fixed} />
        </>
      )}
    </div>
  );
}
