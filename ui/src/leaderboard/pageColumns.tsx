import type { Board } from "../api";
import { Badge } from "../components";
import { useText } from "../i18n";
import type { Column } from "./columns";
import { figuresOf, SCALES } from "./pageFigures";
import { pageStrings } from "./pageStrings";

/** The figures' names and hints. A set that lacks one of Overall's parts has no Overall. */
export function useFigureHeadings({ runs }: Board) {
  const text = useText(pageStrings);
  const hasOverall = runs.some((run) => typeof run.pages?.figures.overall === "number");
  return hasOverall ? text.figures : { ...text.figures, score: text.partial };
}

/** A column for each figure that some run has, and one that counts the missing predictions. */
export function usePageColumns(board: Board): { figures: Column[]; missing: Column } {
  const text = useText(pageStrings);
  const headings = useFigureHeadings(board);
  return {
    figures: figuresOf(board.runs.map((run) => run.pages?.figures)).map((figure) => ({
      key: figure,
      heading: headings[figure],
      cell(run) {
        const value = run.pages?.figures[figure] ?? null;
        return value === null ? null : { value, shown: SCALES[figure].format(value) };
      },
    })),
    missing: {
      key: "missing",
      heading: text.missing,
      cell: ({ pages }) =>
        pages && {
          value: pages.missing,
          shown:
            pages.missing > 0 ? (
              <Badge tone="warn">{text.missingOf(pages.missing, pages.samples)}</Badge>
            ) : (
              <span className="muted">0</span>
            ),
          filter: { flags: ["unpredicted"] },
        },
    },
  };
}
