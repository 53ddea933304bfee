import { createContext, useContext } from "react";
import type { Overview } from "../api/bindings";
import { useLayout } from "./layout";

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

/** Whether any run that is shown has a primary judge. */
export function useHasJudge(): boolean {
  return useOverview().runs.some((run) => !run.hidden && run.judges.some(({ primary }) => primary));
}

/**
 * Whether labels are shown and compared as prose, and a way to choose. The choice is remembered for
 * each workspace. Until it is made, the labels decide.
 */
export function useProse(): [boolean, (isProse: boolean) => void] {
  const { path, is_prose } = useOverview();
  const [chosen, choose] = useLayout<boolean | null>(`review.prose:${path}`, null);
  return [chosen ?? is_prose, choose];
}
