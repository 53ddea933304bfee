import { Check, ClockAlert, GitMerge, TriangleAlert } from "lucide-react";
import { memo } from "react";
import { flushPendingSaves, useSaveStatus, type Board, type RunScore } from "../../api";
import { Button, classes } from "../../components";
import { common, formatCount, useLocalised, useText } from "../../i18n";
import { countConflicts, openConflicts } from "../../shared/conflicts/open";
import { boardTitle, changeOf, formatScore } from "../../shared/scores/format";
import { metricNames } from "../../shared/scores/metricNames";
import { ScoreChange } from "../../shared/scores/ScoreChange";
import { useRunScores } from "../../shared/scores/useRunScores";
import { openReview, showScreen, useOverview } from "../../state";
import { ReaderOffer } from "./ReaderOffer";
import { strings } from "./strings";

function RunRank({ board: { metric }, run }: { board: Board; run: RunScore }) {
  const localised = useLocalised();
  return (
    <span className="standing" data-standing={run.run_name}>
      <span className="muted">{run.shown_rank ?? "–"}</span>
      {run.run_name}
      {run.partial ? (
        <span className="warn" title={run.note ? localised(run.note) : undefined}>
          {`${formatCount(run.coverage.answered)}/${formatCount(run.coverage.expected)}`}
        </span>
      ) : (
        <b>{formatScore(run.score, metric)}</b>
      )}
      {!run.partial && changeOf(run) !== 0 && (
        <ScoreChange change={changeOf(run)} metric={metric} />
      )}
    </span>
  );
}

function SaveStatus() {
  const status = useSaveStatus();
  const { saveStatuses, retry } = useText(common);
  return (
    <span
      className={classes("save-status", status === "failed" ? "bad" : "muted")}
      data-save={status}
    >
      {status === "saved" && <Check size={13} aria-hidden />}
      {status === "failed" && <TriangleAlert size={13} aria-hidden />}
      {saveStatuses[status]}
      {status === "failed" && (
        <Button small onClick={() => void flushPendingSaves()}>
          {retry}
        </Button>
      )}
    </span>
  );
}

/** The live leaderboard, what is waiting for a person, and whether the work is saved. */
export const StatusStrip = memo(function StatusStrip() {
  const text = useText(strings);
  const metrics = useText(metricNames);
  const overview = useOverview();
  const conflicts = countConflicts(overview);
  const localised = useLocalised();
  const { scores, boards } = useRunScores();
  const stale = boards
    .flatMap((board) => board.runs)
    .reduce((sum, run) => sum + run.stale_verdicts, 0);
  return (
    <footer className="status-strip">
      <div className="standings" role="group" aria-label={text.leaderboard}>
        {boards.map((board, index) => (
          <button
            key={index}
            type="button"
            title={`${boardTitle(board)}\n${text.sinceImport}`}
            onClick={() => showScreen("leaderboard")}
          >
            {board.metric && <span className="muted">{metrics[board.metric]}</span>}
            {board.pages && (
              <span className="muted" title={text.overallHint}>
                {text.overall}
              </span>
            )}
            {board.runs.map((run) => (
              <RunRank key={run.run_name} board={board} run={run} />
            ))}
          </button>
        ))}
      </div>
      {overview.updating > 0 && <span className="muted">{text.updating}</span>}
      {conflicts > 0 && (
        <Button
          small
          variant="ghost"
          icon={GitMerge}
          className="warn"
          title={scores?.conflict_warning ? localised(scores.conflict_warning) : undefined}
          onClick={() => openConflicts(overview)}
        >
          {text.conflicts(conflicts)}
        </Button>
      )}
      {stale > 0 && (
        <Button
          small
          variant="ghost"
          icon={ClockAlert}
          className="warn"
          onClick={() => openReview({ queue: "stale" })}
        >
          {text.stale(stale)}
        </Button>
      )}
      <ReaderOffer />
      <SaveStatus />
    </footer>
  );
});
