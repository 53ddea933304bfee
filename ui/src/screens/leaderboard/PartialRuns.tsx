import { useOperation } from "../../api";
import { common, formatCount, useText } from "../../i18n";
import { formatScore, higherIsBetter } from "../../shared/scores/format";
import type { BoardView } from "./boardView";
import { strings } from "./strings";

/** Each partial run against each other run, on the samples that both have. */
export function PartialRuns({ view: { board, index, request, runs } }: { view: BoardView }) {
  const text = useText(strings);
  const words = useText(common);
  const partial = runs.filter((run) => run.partial).map((run) => run.run_name);
  const { data = [] } = useOperation("partial_runs", request, { enabled: partial.length > 0 });
  const tone = (own: number, other: number) =>
    own !== other && own > other === higherIsBetter(board.metric) ? "number good" : "number";
  return partial.map((run) => {
    const pairs = data.filter((pair) => pair.board === index && pair.runs[0] === run);
    if (pairs.length === 0) return null;
    return (
      <details key={run} className="partial-run">
        <summary>{text.onCommon(run)}</summary>
        <table className="table">
          <thead>
            <tr>
              <th>{words.run}</th>
              <th className="number">{text.bothHave}</th>
              <th className="number">{run}</th>
              <th className="number">{text.theOther}</th>
            </tr>
          </thead>
          <tbody>
            {pairs.map(({ runs: [, other], samples, scores: [own, theirs] }) => (
              <tr key={other}>
                <th scope="row">{other}</th>
                <td className="number">{formatCount(samples)}</td>
                <td className={tone(own, theirs)}>{formatScore(own, board.metric)}</td>
                <td className={tone(theirs, own)}>{formatScore(theirs, board.metric)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    );
  });
}
