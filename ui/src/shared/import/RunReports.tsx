import type { RunReport } from "../../api";
import { Badge, classes } from "../../components";
import { common, formatCount, useText } from "../../i18n";
import { strings } from "./strings";

export function RunReports({ runs }: { runs: RunReport[] }) {
  const text = useText(strings);
  const words = useText(common);
  if (runs.length === 0) return null;
  return (
    <div className="card">
      <table className="table">
        <thead>
          <tr>
            <th>{words.run}</th>
            <th className="number">{text.predictions}</th>
            <th className="number">{text.verdicts}</th>
            <th className="number">{text.unmatched}</th>
          </tr>
        </thead>
        <tbody>
          {runs.map((run) => (
            <tr key={run.name}>
              <th scope="row">
                {run.name} {!run.is_new && <Badge>{text.known}</Badge>}
              </th>
              <td className="number">{formatCount(run.predictions)}</td>
              <td className="number">{formatCount(run.verdicts)}</td>
              <td className={classes("number", run.unmatched > 0 ? "warn" : "muted")}>
                {formatCount(run.unmatched)}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
