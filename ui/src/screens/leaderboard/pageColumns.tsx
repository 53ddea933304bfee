import type { Board } from "../../api";
import { Badge } from "../../components";
import { useText } from "../../i18n";
import type { Column } from "./columns";
import { figuresOf, SCALES } from "./pageFigures";
import { pageStrings } from "./pageStrings";

/** A column for each figure that some run has, and one that counts the missing predictions. */
export function usePageColumns(board: Board): { figures: Column[]; missing: Column } {
  const text = useText(pageStrings);
  const hasOverall = board.runs.some((run) => typeof run.pages?.figures.overall === "number");
  const headings = hasOverall ? text.figures : { ...text.figures, score: text.partial };
  return {
    figures: figuresOf(board.runs.map((run) => run.pages?.figures)).map((figure) => ({
      key: figure,
      heading: headings[figure],
      cell(run) {
        const value =
          figure === "score" && run.partial ? run.score : (run.pages?.figures[figure] ?? null);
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
