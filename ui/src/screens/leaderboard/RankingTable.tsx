import { Fragment, useState } from "react";
import type { ReactNode } from "react";
import type { RunScore } from "../../api";
import { Badge, CutInTheMiddle, SortButton } from "../../components";
import type { SortDirection } from "../../components";
import { common, useLocalised, useText } from "../../i18n";
import type { BoardView } from "./boardView";
import { isMain, useAllColumns, useColumns } from "./columns";
import { axisOf, ChartCell, ChartHeading } from "./ScoreChart";
import { strings } from "./strings";

interface RankingProps {
  view: BoardView;
  /** The run whose details are shown below, on boards that have them. */
  detailed?: RunScore;
  onDetail?: (run: string) => void;
  onCompare?: (run: RunScore) => void;
}

function compare(left: number | string, right: number | string): number {
  if (typeof left === "number" && typeof right === "number") return left - right;
  return String(left).localeCompare(String(right), undefined, { numeric: true });
}

export function RankingTable({ view, detailed, onDetail, onCompare }: RankingProps) {
  const text = useText(strings);
  const words = useText(common);
  const localised = useLocalised();
  const [showsAll] = useAllColumns();
  const every = useColumns(view);
  const columns = showsAll
    ? every
    : every.filter((column, index) => index === 0 || isMain(column, view));
  // With every column there is no room for the chart.
  const axis = showsAll ? undefined : axisOf(view);
  const [sort, setSort] = useState<{ key: string; direction: SortDirection }>({
    key: "rank",
    direction: "ascending",
  });
  const sortValue = (run: RunScore) => {
    if (sort.key === "run") return run.run_name;
    const column = columns.find(({ key }) => key === sort.key);
    return column ? (column.cell(run)?.value ?? 0) : view.runs.indexOf(run);
  };
  const sign = sort.direction === "ascending" ? 1 : -1;
  const runs = view.runs.toSorted(
    (left, right) => sign * compare(sortValue(left), sortValue(right)),
  );

  const heading = (key: string, title: ReactNode, first: SortDirection, hint?: string) => {
    const direction = sort.key === key ? sort.direction : undefined;
    const opposite = direction === "ascending" ? "descending" : "ascending";
    return (
      <th
        key={key}
        data-column={key}
        aria-sort={direction}
        className={first === "descending" ? "number" : undefined}
      >
        <SortButton
          direction={direction}
          title={hint}
          onClick={() => setSort({ key, direction: direction ? opposite : first })}
        >
          {title}
        </SortButton>
      </th>
    );
  };
  return (
    <>
      <div className="card">
        <table className="table ranking">
          <thead>
            <tr>
              {heading("rank", text.rank, "ascending")}
              {heading("run", words.run, "ascending")}
              {columns.map(({ key, heading: [title, hint] }, index) => (
                <Fragment key={key}>
                  {heading(key, title, "descending", hint)}
                  {index === 0 && axis && <ChartHeading axis={axis} />}
                </Fragment>
              ))}
            </tr>
          </thead>
          <tbody>
            {runs.map((run) => (
              <tr key={run.run_name} data-run={run.run_name} aria-current={run === detailed}>
                <td data-column="rank" className="muted" title={run.tied ? text.tied : undefined}>
                  {run.shown_rank ?? "–"}
                </td>
                <th scope="row">
                  <button
                    type="button"
                    title={detailed && text.showDetails(run.run_name)}
                    onClick={() => (detailed ? onDetail?.(run.run_name) : view.open(run))}
                  >
                    <CutInTheMiddle text={run.run_name} />
                    {run.partial && <Badge tone="warn">{text.partial}</Badge>}
                    {run.rank === null && !run.partial && run.coverage.expected > 0 && (
                      <Badge>{text.diagnostic}</Badge>
                    )}
                  </button>
                </th>
                {columns.map((column, index) => {
                  const cell = column.cell(run);
                  return (
                    <Fragment key={column.key}>
                      <td data-column={column.key} className="number">
                        {cell ? (
                          <button
                            type="button"
                            onClick={() =>
                              cell.compares
                                ? onCompare?.(run)
                                : view.open(run, cell.filter, cell.sort)
                            }
                          >
                            {cell.shown}
                          </button>
                        ) : (
                          <span className="ranking-blank muted">–</span>
                        )}
                      </td>
                      {index === 0 && axis && <ChartCell axis={axis} view={view} run={run} />}
                    </Fragment>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {runs.map(
        ({ run_name, note }) =>
          note && (
            <p key={run_name} className="field-hint ranking-note">
              <b>{run_name}</b> · {localised(note)}
            </p>
          ),
      )}
    </>
  );
}
