import type { ImportReport } from "../../api";
import { Badge, Figures, Notices } from "../../components";
import { useText } from "../../i18n";
import { RunReports } from "../../shared/import/RunReports";
import { strings } from "./strings";

/** Scrolls the figures into view, since a table's mapping can push them out of sight. */
function scrollToFigures(summary: HTMLElement | null): void {
  summary?.querySelector(".figures")?.scrollIntoView({ block: "nearest" });
}

/**
 * What an import holds. `again` adds the figures that matter only when the workspace has samples
 * already.
 */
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
    <section ref={scrollToFigures} className="stack" aria-label={text.preview}>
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
