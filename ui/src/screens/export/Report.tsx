import { useState } from "react";
import type { ExportFormat, ExportReport, LeftOut, WrittenRow } from "../../api";
import { Badge, classes, Figures, Notices } from "../../components";
import { common, formatCount, useLocalised, useText } from "../../i18n";
import { VisibleText } from "../../shared/editor";
import { SPLITS } from "../../shared/export/options";
import { openReview } from "../../state";
import { strings } from "./strings";

type Figure = "runs" | "verdicts" | "overridden" | "stale" | "changes";

const FIGURES: Partial<Record<ExportFormat, Figure[]>> = {
  omnidocbench: ["runs", "changes"],
  layout: ["changes"],
  errata: ["changes"],
  v5: ["runs", "verdicts", "overridden", "stale", "changes"],
};

const OF_CORRECTIONS: ExportFormat[] = ["source", "patch", "errata"];

export function Report({ report, format }: { report: ExportReport; format: ExportFormat }) {
  const text = useText(strings);
  const { written, skipped, splits } = report;
  const counted = FIGURES[format] ? text.samples : text.rows;
  const figures: [string, number | undefined][] = [
    [OF_CORRECTIONS.includes(format) ? text.corrected : counted, written],
    ...SPLITS.map((split): [string, number | undefined] => [text.splits[split], splits[split]]),
    [text.skipped, skipped],
    ...(FIGURES[format] ?? []).map((key): [string, number] => [text[key], report[key]]),
  ];
  return (
    <>
      <Figures figures={figures.filter((it): it is [string, number] => it[1] !== undefined)} />
      {skipped > 0 && (
        <section className="export-skipped">
          <h3>{text.skippedRows}</h3>
          {report.left_out.map((group) => (
            <Skipped key={group.reason.en} {...group} />
          ))}
        </section>
      )}
      <Notices notices={report.notices} />
      {report.first_rows.length > 0 && <FirstRows rows={report.first_rows} />}
      {report.files.length > 0 && <Files files={report.files} />}
    </>
  );
}

/** Reasons with this few rows start open. */
const FEW = 12;

function Skipped({ reason, count, rows }: LeftOut) {
  const text = useText(strings);
  const words = useText(common);
  const localised = useLocalised();
  const ids = [...new Set(rows.map(({ sample }) => sample))];
  return (
    <details open={count <= FEW}>
      <summary>
        {localised(reason)} <Badge>{formatCount(count)}</Badge>
      </summary>
      <div className="export-ids mono">
        {rows.map(({ id, sample }) => (
          <button
            key={`${sample} ${id}`}
            type="button"
            className="link"
            title={words.openInReview}
            onClick={() => openReview({ queue: "all", filter: { ids } }, sample)}
          >
            {id}
          </button>
        ))}
        {count > rows.length && <span className="muted">{text.more(count - rows.length)}</span>}
      </div>
    </details>
  );
}

function FirstRows({ rows }: { rows: WrittenRow[] }) {
  const text = useText(strings);
  const isPaired = rows.some(({ rejected }) => rejected !== null);
  const cell = (content: string | null) => (
    <td>
      <div className="export-text mono">{content !== null && <VisibleText text={content} />}</div>
    </td>
  );
  return (
    <section>
      <h3>{text.firstRows}</h3>
      <table className="table export-rows">
        <thead>
          <tr>
            <th>{text.row}</th>
            <th>{text.label}</th>
            {isPaired && <th>{text.wrongAnswer}</th>}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ id, split, label, rejected }) => (
            <tr key={id}>
              <td className="mono">
                <div className="truncate" title={id}>
                  {id}
                </div>
                <div className="muted">{split}</div>
              </td>
              {cell(label)}
              {isPaired && cell(rejected)}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

/** The file that is shown first. */
const ROW_FILE = /train.*\.(jsonl?|txt)$|^test\.jsonl$/;

function Files({ files }: Pick<ExportReport, "files">) {
  const text = useText(strings);
  const [picked, pick] = useState<string>();
  const readable = files.filter(({ start }) => start);
  const shown =
    readable.find(({ path }) => path === picked) ??
    readable.find(({ path }) => ROW_FILE.test(path)) ??
    readable.findLast(({ path }) => !path.startsWith("runs/"));
  return (
    <section>
      <h3>{text.files}</h3>
      <div className="export-files mono">
        <div>
          {files.map(({ path, count, start }) => (
            <button
              key={path}
              type="button"
              className={classes("row", !start && "muted")}
              title={path}
              disabled={!start}
              aria-pressed={path === shown?.path}
              onClick={() => pick(path)}
            >
              <span className="truncate spacer">{path}</span>
              {count > 1 && <Badge>{formatCount(count)}</Badge>}
            </button>
          ))}
        </div>
        {shown && (
          <pre aria-label={shown.path} tabIndex={0}>
            {shown.start}
          </pre>
        )}
      </div>
    </section>
  );
}
