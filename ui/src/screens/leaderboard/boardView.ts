import type { Board, Estimate, Filter, Flag, Overview, RunScore, ScoreRequest } from "../../api";
import { withoutExcluded } from "../../shared/filter/counted";
import { withoutEmptyConditions } from "../../shared/filter/facets";
import { openSamples } from "../../state";

/** A board as it is shown. */
export interface BoardView {
  board: Board;
  /** Its position among the boards that the request gave. */
  index: number;
  /** The request that it was loaded with. */
  request: ScoreRequest;
  /** By run. They come a moment after the scores. */
  intervals: Record<string, Estimate | undefined>;
  /** The runs that match the search, in rank order. */
  runs: RunScore[];
  /** Opens the samples behind one of a run's figures, worst first. */
  open: (run: RunScore, filter?: Filter, sort?: "score" | "ned") => void;
}

export function viewBoard(
  board: Board,
  index: number,
  overview: Overview,
  search: string,
  request: ScoreRequest,
  intervals: BoardView["intervals"] = {},
): BoardView {
  const wanted = search.trim().toLowerCase();
  const commonOnly = request.common &&
    board.metric !== null && { common_to: board.runs.map((run) => run.run_name) };
  const counted = withoutExcluded(overview.counts);
  const required: Flag[] = !board.judge && overview.counts.unlabelled > 0 ? ["labelled"] : [];
  const judgeOf = ({ run_name, judge_key: judge }: RunScore) => {
    const judges = overview.runs.find(({ name }) => name === run_name)?.judges ?? [];
    return judge !== null && judges.length > 1 && { judge };
  };
  return {
    board,
    index,
    request,
    intervals,
    runs: board.runs.filter((run) => run.run_name.toLowerCase().includes(wanted)),
    open: (run, filter, sort = board.metric ? "ned" : "score") =>
      openSamples(
        withoutEmptyConditions({
          ...counted,
          ...commonOnly,
          ...filter,
          flags: [...required, ...(filter?.flags ?? [])],
          run: run.run_name,
          ...judgeOf(run),
        }),
        { sort, descending: sort === "ned" },
      ),
  };
}

/** Gives each run the slices by attribute that it has on the same board of `sliced`. */
export function withSlices(boards: Board[], sliced: Board[] = []): Board[] {
  return boards.map((board, index) => ({
    ...board,
    runs: board.runs.map((run) => {
      const slicedRun = sliced[index]?.runs.find(({ run_name }) => run_name === run.run_name);
      return slicedRun ? { ...run, attribute_scores: slicedRun.attribute_scores } : run;
    }),
  }));
}
