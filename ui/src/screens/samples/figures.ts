import { useHasJudge, useIsDocumentScheme, useShownRunCount } from "../../state";

/** The figures that a row can have, each with its number of decimals. */
export const DECIMALS = {
  score: 1,
  ned: 3,
  text_edit: 3,
  table_teds: 1,
  formula_cdm: 1,
  read_order_edit: 3,
};
type Figure = keyof typeof DECIMALS;

/** The figures that this workspace's rows have. */
export function useFigures(): Figure[] {
  const hasRuns = useShownRunCount() > 0;
  const hasJudge = useHasJudge();
  const isOfDocuments = useIsDocumentScheme();
  if (!hasRuns) return [];
  if (isOfDocuments) return ["score", "text_edit", "table_teds", "formula_cdm", "read_order_edit"];
  return hasJudge ? ["score", "ned"] : ["ned"];
}
