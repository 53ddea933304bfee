import { createContext, useContext } from "react";
import type { Overview } from "../api/bindings";

export const OverviewContext = createContext<Overview | null>(null);

/** The open workspace's scheme, runs and counts. Screens are drawn only once it has loaded. */
export function useOverview(): Overview {
  const overview = useContext(OverviewContext);
  if (!overview) throw new Error("useOverview needs an open workspace");
  return overview;
}

/** Whether the scheme is for documents, which are scored as pages and need no judge. */
export function useIsDocumentScheme(): boolean {
  return useOverview().scheme.classes.length > 0;
}

/** How many runs are not hidden. */
export function useShownRunCount(): number {
  return useOverview().runs.filter((run) => !run.hidden).length;
}
