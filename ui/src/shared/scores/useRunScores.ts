import { useOperation, type Board, type RunScore } from "../../api";
import { hasScores } from "./format";

/** The current boards that have scores, each with only the runs whose primary judge it has. */
export function useRunScores() {
  const scores = useOperation("scores", {}).data;
  const isOfficial = (run: RunScore) => !run.second_opinion;
  const boards: Board[] = (scores?.boards ?? [])
    .map((board) => ({ ...board, runs: board.runs.filter(isOfficial) }))
    .filter(hasScores);
  return { scores, boards };
}
