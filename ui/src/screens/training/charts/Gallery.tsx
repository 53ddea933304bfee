import { ToggleGroup } from "radix-ui";
import { useState } from "react";
import type { ChartPreview } from "../../../api";
import { useText } from "../../../i18n";
import { Picture } from "../Picture";
import { strings } from "./strings";

function LabelTable({ chart: { table, has_heading } }: { chart: ChartPreview }) {
  const text = useText(strings);
  return (
    <table className="table charts-table" aria-label={text.table}>
      {has_heading && (
        <thead>
          <tr>
            {table[0]?.map((cell, column) =>
              cell ? <th key={column}>{cell}</th> : <td key={column} />,
            )}
          </tr>
        </thead>
      )}
      <tbody>
        {table.slice(has_heading ? 1 : 0).map((cells, row) => (
          <tr key={row}>
            {cells.map((cell, column) => (
              <td key={column}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Thumbnails, and the chosen chart beside its masked twin, each over its label. */
export function Gallery({ charts, isStale }: { charts: ChartPreview[]; isStale: boolean }) {
  const text = useText(strings);
  const [wanted, setWanted] = useState(0);
  const position = Math.min(wanted, charts.length - 1);
  const chart = charts[position];
  if (!chart) return null;
  return (
    <div className="charts-gallery" aria-busy={isStale}>
      <ToggleGroup.Root
        type="single"
        className="charts-thumbnails"
        aria-label={text.gallery}
        value={String(position)}
      >
        {charts.map(({ kind, full }, index) => (
          <ToggleGroup.Item
            key={index}
            value={String(index)}
            onFocus={() => setWanted(index)}
            onClick={() => setWanted(index)}
          >
            <img src={full.picture.url} alt="" />
            <span className="truncate">{text.kinds[kind]}</span>
          </ToggleGroup.Item>
        ))}
      </ToggleGroup.Root>
      <div className="training-example">
        <Picture preview={chart.full.picture} caption={chart.full.id} />
        <Picture preview={chart.masked.picture} caption={chart.masked.id} />
        <LabelTable chart={chart} />
        <pre className="mono" tabIndex={0}>
          {chart.masked.label.replaceAll("<nl>", "<nl>\n")}
        </pre>
      </div>
    </div>
  );
}
