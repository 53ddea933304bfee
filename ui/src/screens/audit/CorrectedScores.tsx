import type { BoardAudit, RankGap, RunAudit } from "../../api";
import { Badge, Callout, IntervalBar } from "../../components";
import {
  common,
  formatCount,
  formatDecimal,
  formatSigned,
  useLocalised,
  useSchemeNames,
  useText,
} from "../../i18n";
import { Reason } from "../../shared/editor/Reason";
import { formatRange } from "../../shared/scores/format";
import { strings } from "./strings";

function Favour({ favour }: Pick<RunAudit, "favour">) {
  const text = useText(strings);
  if (!favour) return <span className="muted">–</span>;
  const title = text.favourHint(
    formatSigned(favour.estimate, 1),
    formatSigned(favour.low, 1),
    formatSigned(favour.high, 1),
  );
  if (favour.low <= 0 && favour.high >= 0) {
    return (
      <span className="muted" title={title}>
        {text.noFavour}
      </span>
    );
  }
  return (
    <Badge tone="warn" title={title}>
      {favour.estimate > 0 ? text.favoured : text.disfavoured} {formatSigned(favour.estimate, 1)}
    </Badge>
  );
}

const RANK_TONES = { tied: "neutral", open: "warn", decided: "good" } as const;

function Rank({ rank: { runs, gap, assumed, tied, more } }: { rank: RankGap }) {
  const text = useText(strings);
  const needed = runs.flatMap((run, side) => (more[side] ? text.moreOf(more[side], run) : []));
  const untied = needed.length > 0 ? "open" : "decided";
  const state = tied ? "tied" : untied;
  const outcome = { tied: text.tie, open: text.wouldDecide(needed), decided: text.decided }[state];
  return (
    <li>
      <Badge tone={RANK_TONES[state]}>{text.rankStates[state]}</Badge>{" "}
      {text.against(runs[0], runs[1], formatSigned(gap))}{" "}
      {assumed && text.assuming(assumed.run, formatDecimal(assumed.score))} {outcome}
    </li>
  );
}

export function CorrectedScores({ board: { runs, ranks } }: { board: BoardAudit }) {
  const text = useText(strings);
  const words = useText(common);
  const names = useSchemeNames();
  const localised = useLocalised();
  const scale = runs.flatMap(({ judge_score, corrected_score: it }) =>
    it ? [judge_score, it.low, it.high] : judge_score,
  );
  const strata = ({ strata }: RunAudit) =>
    strata.map(
      ({ difficulty, missed_draws, answers, verdicts }) =>
        `${difficulty ? `${names.difficulty(difficulty)} ` : ""}${answers}/${formatCount(verdicts)}${missed_draws > 0 ? text.later(missed_draws) : ""}`,
    );
  return (
    <>
      <div className="card">
        <table className="table audit-scores">
          <thead>
            <tr>
              <th>{words.run}</th>
              <th className="number">{text.answered}</th>
              <th className="number" title={text.judgeAloneHint}>
                {text.judgeAlone}
              </th>
              <th className="number">{text.correctedShort}</th>
              <th className="number">{text.interval}</th>
              <th className="audit-plot">
                <span className="visually-hidden">{text.interval}</span>
              </th>
              <th title={text.favourColumnHint}>{text.favour}</th>
            </tr>
          </thead>
          <tbody>
            {runs.map((run) => (
              <tr key={run.run} data-run={run.run}>
                <th scope="row">{run.run}</th>
                <td
                  className={run.waiting > 0 ? "number warn" : "number"}
                  title={strata(run).join("\n")}
                >
                  {run.drawn.length > 0 ? `${run.answered}/${run.drawn.length}` : "–"}
                </td>
                <td className="number">{formatDecimal(run.judge_score)}</td>
                <td className="number" data-column="corrected">
                  {formatDecimal(run.corrected_score?.estimate ?? null)}
                </td>
                <td className="number muted" data-column="interval">
                  {run.corrected_score
                    ? formatRange(run.corrected_score, null)
                    : run.answered + run.lapsed > 0 && text.notYet}
                </td>
                <td>
                  <IntervalBar
                    interval={run.corrected_score}
                    reference={run.judge_score}
                    scale={scale}
                  />
                </td>
                <td data-column="favour">
                  <Favour favour={run.favour} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {runs.map(
        ({ run, advice, answered, lapsed }) =>
          advice &&
          answered + lapsed > 0 && (
            <Callout key={run} tone="warn">
              <p>
                <b>{run}</b> <Reason>{localised(advice)}</Reason>
              </p>
            </Callout>
          ),
      )}
      <p className="field-hint">{text.correctedHint}</p>
      {ranks.length > 0 && (
        <ul className="audit-ranks">
          {ranks.map((rank) => (
            <Rank key={rank.runs[0]} rank={rank} />
          ))}
        </ul>
      )}
    </>
  );
}
