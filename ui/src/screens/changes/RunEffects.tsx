import type { RunEffect } from "../../api";
import { CutInTheMiddle } from "../../components";
import { common, useText } from "../../i18n";
import { boardTitle, formatScore } from "../../shared/scores/format";
import { ScoreChange } from "../../shared/scores/ScoreChange";
import { strings } from "./strings";

function RankChange({ effect: { before, after } }: { effect: RunEffect }) {
  const text = useText(strings);
  if (!before?.rank || !after?.rank || before.rank === after.rank) return null;
  const rose = after.rank < before.rank;
  return (
    <span className={rose ? "good" : "bad"} title={text.wasRanked(before.rank)}>
      {` ${rose ? "↑" : "↓"}${Math.abs(after.rank - before.rank)}`}
    </span>
  );
}

function EffectRow({ effect }: { effect: RunEffect }) {
  const { run, metric, before, after } = effect;
  return (
    <tr data-run={run}>
      <td className="muted">
        {after?.shown_rank ?? "–"}
        <RankChange effect={effect} />
      </td>
      <th scope="row" className="truncate" title={run}>
        <CutInTheMiddle text={run} />
      </th>
      <td className="number muted">{before ? formatScore(before.score, metric) : "–"}</td>
      <td className="number">{after ? formatScore(after.score, metric) : "–"}</td>
      <td className="number">
        {before && after && <ScoreChange change={after.score - before.score} metric={metric} />}
      </td>
    </tr>
  );
}

/** Each run's score and rank on both sides, a table to a board. */
export function RunEffects({ effects }: { effects: RunEffect[] }) {
  const text = useText(strings);
  const words = useText(common);
  const boards = new Map<string, RunEffect[]>();
  for (const effect of effects) {
    const title = boardTitle(effect);
    boards.set(title, [...(boards.get(title) ?? []), effect]);
  }
  if (boards.size === 0) return <p className="muted">{text.noRuns}</p>;
  return [...boards].map(([title, runs]) => (
    <section key={title} className="field">
      <p className="field-hint">{title}</p>
      <div className="card">
        <table className="table run-effects">
          <thead>
            <tr>
              <th>#</th>
              <th>{words.run}</th>
              <th className="number">{text.before}</th>
              <th className="number">{text.after}</th>
              <th className="number">{text.change}</th>
            </tr>
          </thead>
          <tbody>
            {runs.map((effect) => (
              <EffectRow key={effect.run} effect={effect} />
            ))}
          </tbody>
        </table>
      </div>
    </section>
  ));
}
