import type { CallError, ImportReport, RunReport } from "../../api";
import { Badge, Checkbox, classes, ErrorCallout, Figures, Notices } from "../../components";
import { common, formatCount, useText } from "../../i18n";
import { strings } from "../../screens/import/strings";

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

/** Under a table's mapping, it would be below the fold. */
function reveal(summary: HTMLElement | null): void {
  summary?.querySelector(".figures")?.scrollIntoView({ block: "nearest" });
}

/** `again` adds what only matters when the workspace has samples already. */
export function ImportSummary({ report, again }: { report: ImportReport; again: boolean }) {
  const text = useText(strings);
  const figures: [string, number][] = [
    [text.samples, report.samples],
    [text.labelled, report.labelled],
    [text.runs, report.runs.length],
  ];
  if (again) figures.push([text.newSamples, report.new_samples], [text.changes, report.changes]);
  const rarer: [string, number][] = [
    [text.removed, report.removed_samples],
    [text.withdrawn, report.withdrawn],
    [text.proposed, report.proposed],
  ];
  figures.push(...rarer.filter(([, count]) => count > 0));
  return (
    <section ref={reveal} className="stack" aria-label={text.preview}>
      <h3 className="row">
        {text.formats[report.format]}
        <Badge>{`${text.scheme} ${report.scheme}`}</Badge>
      </h3>
      <Figures figures={figures} />
      <RunReports runs={report.runs} />
      <Notices notices={report.notices} />
    </section>
  );
}

interface ReadFailureProps {
  error: CallError | null;
  skipping: boolean;
  onSkip: (skip: boolean) => void;
}

/** Why the files could not be read, and the offer to skip broken lines where that would help. */
export function ReadFailure({ error, skipping, onSkip }: ReadFailureProps) {
  const text = useText(strings);
  return (
    <>
      <ErrorCallout error={error} />
      {(skipping || error?.code === "broken_lines") && (
        <Checkbox
          name="skip-invalid"
          label={text.skipInvalid}
          checked={skipping}
          onChange={onSkip}
        />
      )}
    </>
  );
}
