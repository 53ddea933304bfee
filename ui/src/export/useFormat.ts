import { useOperation } from "../api";
import { useIsForDocuments, useLayout, useOverview } from "../state";
import type { Format } from "./Report";

/** The format to write, and a way to change it where there is a choice. */
export function useFormat(): [Format, ((format: Format) => void) | null] {
  const { path } = useOverview();
  const enabled = useIsForDocuments();
  const [chosen, choose] = useLayout<Format | null>(`export.format:${path}`, null);
  const ids = useOperation("list", { limit: 1 }, { enabled }).data?.map(({ id }) => id) ?? [];
  const first = useOperation("rows", { ids, run: null }, { enabled }).data?.[0];
  if (!enabled) return ["v5", null];
  // Single tables and formulas are under a scheme for documents too, but only v5 can hold them.
  return [chosen ?? (first && first.kind !== "page" ? "v5" : "omnidocbench"), choose];
}
