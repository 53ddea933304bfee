import { useOperation } from "../../api";
import type { ExportFormat, FormatChoice } from "../../api";
import { useIsDocumentScheme, useLayout, useOverview } from "../../state";

interface Formats {
  choices: FormatChoice[];
  format: ExportFormat;
  choose: (format: ExportFormat) => void;
}

/** The formats that this workspace can be written in, and the one last chosen for it. */
export function useFormat(): Formats {
  const { path } = useOverview();
  const enabled = useIsDocumentScheme();
  const [chosen, choose] = useLayout<ExportFormat | null>(`export.format:${path}`, null);
  const all = useOperation("export_formats", null).data ?? [];
  const ids = useOperation("list", { limit: 1 }, { enabled }).data?.map(({ id }) => id) ?? [];
  const first = useOperation("rows", { ids, run: null }, { enabled }).data?.[0];
  // Single tables and formulas are under a scheme for documents too, but OmniDocBench cannot hold them.
  const defaultFormat = !enabled || (first && first.kind !== "page") ? "v5" : "omnidocbench";
  const choices = all.filter((choice) => enabled || !choice.needs_pages);
  return { choices, format: chosen ?? defaultFormat, choose };
}
