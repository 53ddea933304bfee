import type { Contender } from "../../../api";
import { Badge } from "../../../components";
import { formatCount, useText } from "../../../i18n";
import { strings as curationStrings } from "../strings";
import { strings } from "./strings";

const DIGITS = 4;

/** `contenders` come best first. */
export function Contenders({ contenders }: { contenders: Contender[] }) {
  const text = useText(strings);
  const { methods } = useText(curationStrings);
  const best = contenders.find(({ run }) => run !== null);
  const worst = contenders.at(-1)?.ned || 1;
  const againstBest = (contender: Contender) => {
    if (!best || contender === best) return null;
    const change = contender.ned - best.ned;
    const size = Math.abs(change).toFixed(DIGITS);
    if (change === 0) return <span className="muted">{text.same}</span>;
    if (change < 0) return <span className="good">{text.better(size)}</span>;
    return <span className="muted">{text.worse(size)}</span>;
  };
  return (
    <div className="card">
      <table className="table contenders">
        <thead>
          <tr>
            <th>{text.reader}</th>
            <th className="number">NED</th>
            <th aria-hidden />
            <th className="number">{text.againstBest}</th>
            <th className="number">{text.covered}</th>
          </tr>
        </thead>
        <tbody>
          {contenders.map((contender) => {
            const { run, vote, ned, covered } = contender;
            return (
              <tr key={`${vote}:${run}`}>
                <th scope="row">
                  {vote ? methods[vote] : run} {vote && <Badge tone="accent">{text.vote}</Badge>}
                  {contender === best && <Badge>{text.bestRun}</Badge>}
                </th>
                <td className="number">{ned.toFixed(DIGITS)}</td>
                <td aria-hidden>
                  <div className="bar-track">
                    <div
                      className="bar"
                      data-vote={vote !== null}
                      style={{ width: `${(100 * ned) / worst}%` }}
                    />
                  </div>
                </td>
                <td className="number">{againstBest(contender)}</td>
                <td className="number">{formatCount(covered)}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
