import { useOperation, type GridCell, type RegionDoubt } from "../../../api";
import type { Page } from "./state";
import { storedContent } from "./usePageDoubts";

function useCells(markup: string, enabled: boolean) {
  return useOperation("table_grid", { markup }, { enabled }).data?.cells;
}

/** The cell of a table that accepting the doubt would change. */
export function useDoubtedCell(page: Page, doubt: RegionDoubt | undefined): GridCell | undefined {
  const accepted = doubt?.change?.holds === "table" ? doubt.content : null;
  const before = useCells(accepted === null ? "" : storedContent(page), accepted !== null);
  const after = useCells(accepted ?? "", accepted !== null);
  if (accepted === null || !after) return undefined;
  return before?.find(({ content }, index) => content !== after[index]?.content);
}
