import type { ExportReport } from "../api";
import { Figures, Notices } from "../components";
import { useText } from "../i18n";
import { strings } from "./strings";

const FIGURES = {
  omnidocbench: ["samples", "rejected", "runs", "changes"],
  layout: ["samples", "rejected", "changes"],
  v5: ["samples", "rejected", "runs", "verdicts", "overridden", "stale", "changes"],
} as const;

export type Format = keyof typeof FIGURES;
export const FORMATS = Object.keys(FIGURES) as Format[];

interface ReportProps {
  report: ExportReport;
  format: Format;
  /** A preview is always of a v5 folder. Its counts hold for any format, but its notices do not. */
  planned?: boolean;
}

export function Report({ report, format, planned }: ReportProps) {
  const text = useText(strings);
  return (
    <>
      <Figures figures={FIGURES[format].map((key) => [text[key], report[key]])} />
      {(format === "v5" || !planned) && <Notices notices={report.notices} />}
    </>
  );
}
