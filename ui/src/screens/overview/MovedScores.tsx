import { Badge, Button, CutInTheMiddle } from "../../components";
import { formatCount, useText } from "../../i18n";
import { AddRunButton } from "../../shared/runs/AddRunButton";
import { boardTitle, changeOf, formatScore } from "../../shared/scores/format";
import { ScoreChange } from "../../shared/scores/ScoreChange";
import { useRunScores } from "../../shared/scores/useRunScores";
import {
  CURRENT,
  openChanges,
  openLeaderboard,
  openSamples,
  ORIGINAL,
  useShownRunCount,
} from "../../state";
import { strings } from "./strings";

const SHOWN_RUNS = 6;

/** The best runs of the first board, and how far the corrections have moved them. */
export function MovedScores() {
  const text = useText(strings);
  const hasRuns = useShownRunCount() > 0;
  const { scores, boards } = useRunScores();
  const [board] = boards;
  const hasMoved = board?.runs.some(changeOf);
  return (
    <section className="overview-part" aria-label={text.scores}>
      <header className="row">
        <h2 className="spacer">{text.scores}</h2>
        {board && (
          <Button small variant="ghost" onClick={() => openLeaderboard(CURRENT)}>
            {text.toLeaderboard}
          </Button>
        )}
        <AddRunButton small variant="default" />
      </header>
      {scores && !board && <p className="muted">{hasRuns ? text.noLabels : text.noRuns}</p>}
      {board && (
        <>
          <p className="muted">{`${boardTitle(board)} · ${hasMoved ? text.moved : text.unmoved}`}</p>
          <ol className="overview-runs">
            {board.runs.slice(0, SHOWN_RUNS).map((scored) => (
              <li key={scored.run_name} data-run={scored.run_name}>
                <span className="muted">{scored.shown_rank ?? "–"}</span>
                <span className="row">
                  <CutInTheMiddle text={scored.run_name} />
                  {scored.partial && <Badge tone="warn">{text.partial}</Badge>}
                </span>
                <button
                  type="button"
                  onClick={() =>
                    openSamples(
                      { run: scored.run_name },
                      board.metric ? { sort: "ned", descending: true } : { sort: "score" },
                    )
                  }
                >
                  <b>{formatScore(scored.score, board.metric)}</b>
                </button>
                {hasMoved && (
                  <button
                    type="button"
                    onClick={() => openChanges({ from: ORIGINAL, to: CURRENT })}
                  >
                    <ScoreChange change={changeOf(scored)} metric={board.metric} />
                  </button>
                )}
              </li>
            ))}
          </ol>
          {board.runs.length > SHOWN_RUNS && (
            <p className="muted">{text.moreRuns(formatCount(board.runs.length - SHOWN_RUNS))}</p>
          )}
        </>
      )}
    </section>
  );
}
