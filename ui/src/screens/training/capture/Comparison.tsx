import { useState } from "react";
import { useOperation } from "../../../api";
import type { CaptureDrop, TextMetric } from "../../../api";
import { Button, ErrorCallout, Select } from "../../../components";
import { judgeName, useText } from "../../../i18n";
import { formatScore } from "../../../shared/scores/format";
import { metricNames } from "../../../shared/scores/metricNames";
import { showScreen } from "../../../state";
import { strings } from "./strings";

const METRICS = ["ned", "cer", "wer", "exact"] as const;

export function Comparison() {
  const text = useText(strings);
  const metrics = useText(metricNames);
  const [chosen, setChosen] = useState<TextMetric | "usual">("usual");
  const { data, error } = useOperation("compare_captures", chosen === "usual" ? null : chosen, {
    keepPrevious: true,
  });
  const measure = ({ judge, metric }: CaptureDrop) => {
    if (judge) return text.meanScore(judgeName(judge));
    return metric ? metrics[metric] : text.overall;
  };
  return (
    <section className="tool-part">
      <h2>{text.comparison}</h2>
      <ErrorCallout error={error} />
      {data?.captures === 0 && <p className="muted">{text.noCaptures}</p>}
      {data && data.captures > 0 && data.runs.length === 0 && (
        <div className="row">
          <p className="muted">{text.noPairs(data.captures)}</p>
          <Button small onClick={() => showScreen("runs")}>
            {text.openRuns}
          </Button>
        </div>
      )}
      {data && data.runs.length > 0 && (
        <>
          <div className="row">
            <p className="muted spacer">{text.hint}</p>
            <Select<typeof chosen>
              small
              label={text.measure}
              value={chosen}
              options={[
                { value: "usual", label: text.usualMeasure },
                ...METRICS.map((value) => ({ value, label: metrics[value] })),
              ]}
              onChange={setChosen}
            />
          </div>
          <table className="table">
            <thead>
              <tr>
                <th>{text.run}</th>
                <th>{text.measure}</th>
                {[text.pairs, text.clean, text.captured, text.drop].map((heading) => (
                  <th key={heading} className="number">
                    {heading}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {data.runs.map((row, index) => (
                <tr key={index}>
                  <th scope="row">{row.run_name}</th>
                  <td className="muted">{measure(row)}</td>
                  <td className="number">{row.pairs}</td>
                  <td className="number">{formatScore(row.clean, row.metric)}</td>
                  <td className="number">{formatScore(row.captured, row.metric)}</td>
                  <td className={row.drop > 0 ? "number bad" : "number"}>
                    {formatScore(row.drop, row.metric)}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </>
      )}
    </section>
  );
}
