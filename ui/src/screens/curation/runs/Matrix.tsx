import type { CSSProperties } from "react";
import type { Agreement } from "../../../api";
import { useText } from "../../../i18n";
import { strings } from "./strings";

export function Matrix({ runs, matrix }: Pick<Agreement, "runs" | "matrix">) {
  const text = useText(strings);
  // The diagonal is left out of the colour scale, since a run always agrees with itself.
  const values = matrix.flatMap((row, a) =>
    row.flatMap((value, b) => (a === b ? [] : (value ?? []))),
  );
  const least = Math.min(...values);
  const most = Math.max(...values);
  const cell = (a: number, b: number) => {
    const value = matrix[a]?.[b] ?? null;
    if (a === b) return <td key={b} />;
    if (value === null) {
      return (
        <td key={b} className="muted" title={text.noOverlap}>
          –
        </td>
      );
    }
    const heat = most > least ? (value - least) / (most - least) : 0.5;
    return (
      <td
        key={b}
        className="agreement-cell"
        style={{ "--heat": heat } as CSSProperties}
        title={`${runs[a]} · ${runs[b]}`}
      >
        {value.toFixed(3)}
      </td>
    );
  };
  return (
    <>
      <div className="heat-frame">
        <table className="heat-map">
          <thead>
            <tr>
              <td />
              {runs.map((run) => (
                <th key={run} scope="col" title={run}>
                  <div className="heat-title">{run}</div>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {runs.map((run, a) => (
              <tr key={run} data-run={run}>
                <th scope="row" title={run}>
                  <div className="truncate">{run}</div>
                </th>
                {runs.map((_, b) => cell(a, b))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {most > least && (
        <div className="heat-legend muted">
          <span>
            {text.less} <span className="heat-scale" /> {text.more}
          </span>
        </div>
      )}
    </>
  );
}
