import type { ImportReport } from "../../api";
import { Badge, Figures, Notices } from "../../components";
import { useText } from "../../i18n";
import { RunReports } from "../../shared/import/RunReports";
import { strings } from "./strings";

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
