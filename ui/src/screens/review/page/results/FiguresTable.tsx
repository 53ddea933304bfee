import { Tag } from "lucide-react";
import type { RunPage } from "../../../../api";
import { Badge, classes, Tooltip } from "../../../../components";
import { scrollIntoView } from "../../../../components/scrollIntoView";
import { common, useText } from "../../../../i18n";
import { CommandButton } from "../../../../shared/keymap/CommandButton";
import { FaultBadge } from "../../prediction/FaultBadge";
import type { RunView } from "../../runs/useRunView";
import { setPageFocus, type Page } from "../state";
import { strings } from "./strings";
import { Tags } from "./Tags";

type Column = keyof (typeof strings)["en"]["columns"];

interface FiguresTableProps {
  page: Page;
  runs: Partial<Record<string, RunPage>>;
  view: RunView;
}

/** Each run's figures for the sample. A column that no run has a figure for is left out. */
export function FiguresTable({ page, runs, view }: FiguresTableProps) {
  const text = useText(strings);
  const words = useText(common);
  const columns = (Object.keys(text.columns) as Column[]).filter((column) =>
    view.runs.some((run) => typeof runs[run]?.figures[column] === "number"),
  );
  return (
    <section className="page-figures" aria-label={text.results}>
      <table>
        <thead>
          <tr>
            <th>{words.run}</th>
            {columns.map((column) => (
              <Tooltip key={column} content={text.columns[column][1]}>
                <th className="page-figure">{text.columns[column][0]}</th>
              </Tooltip>
            ))}
            <td />
          </tr>
        </thead>
        <tbody>
          {view.runs.map((run) => (
            <tr
              key={run}
              ref={run === view.run ? scrollIntoView : undefined}
              className="run-row"
              data-run={run}
              aria-current={run === view.run || undefined}
              onClick={() => view.setFocus({ run })}
            >
              <th scope="row">
                <div className="row">
                  <span className="truncate" title={run}>
                    {run}
                  </span>
                  {runs[run]?.missing && (
                    <Badge tone="bad" title={text.missingHint}>
                      {text.missing}
                    </Badge>
                  )}
                  <FaultBadge fault={page.sample.runs[run]?.fault} />
                  <Tags tags={page.sample.runs[run]?.error_tags} />
                </div>
              </th>
              {columns.map((column) => (
                <td
                  key={column}
                  className={classes("page-figure", column === "score" && "page-score")}
                  data-figure={column}
                >
                  {runs[run]?.figures[column]?.toFixed(column.endsWith("_edit") ? 3 : 1) ?? "–"}
                </td>
              ))}
              <td>
                <CommandButton
                  command="pageTags"
                  icon={Tag}
                  onClick={() => setPageFocus(page.id, { picker: "pageTags" })}
                />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
