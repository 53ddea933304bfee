import { useState } from "react";
import { useOperation } from "../../api";
import type { RankChange } from "../../api";
import { Button, ErrorCallout, JobProgress } from "../../components";
import { useText } from "../../i18n";
import { changeOf } from "../../shared/scores/format";
import { openDoubts } from "../../state";
import type { BoardView } from "./boardView";
import { strings } from "./strings";

/** Which ranks the corrections have changed, and on request which the open doubts could. */
export function LabelEffects({ view: { board, index, request } }: { view: BoardView }) {
  const text = useText(strings);
  const [isAsked, setAsked] = useState(false);
  const { data, error } = useOperation("ranks_in_doubt", request, { enabled: isAsked });
  const ranked = board.runs.filter(({ rank }) => rank !== null);
  if (ranked.length < 2 || request.version !== undefined || request.common) return null;
  const listed = (changes: [string, RankChange | null | undefined][]) =>
    changes.flatMap(([run, it]) => (it ? [text.rankMove(run, it.from, it.to)] : [])).join(", ");
  const moved = listed(ranked.map((run) => [run.run_name, run.rank_change]));
  const mayMove = listed(Object.entries(data?.boards[index] ?? {}));
  return (
    <div className="row label-effects">
      <p className="muted">
        {moved
          ? `${text.correctionsMoved} ${moved}.`
          : ranked.some(changeOf) && text.correctionsKept}{" "}
        {data &&
          (mayMove ? `${text.doubtsMove(data.doubts)} ${mayMove}.` : text.doubtsKeep(data.doubts))}
      </p>
      {!isAsked && (
        <Button small onClick={() => setAsked(true)}>
          {text.askDoubts}
        </Button>
      )}
      {isAsked && !data && !error && <JobProgress />}
      {mayMove && (
        <Button small onClick={openDoubts}>
          {text.openDoubts}
        </Button>
      )}
      <ErrorCallout error={error} />
    </div>
  );
}
