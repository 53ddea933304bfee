import { memo } from "react";
import { useOperation, type Grid, type MatchKind } from "../../../../api";
import { useSettled } from "../../../../state";
import { Formula } from "./Formula";
import { Refusal } from "./Problem";
import { CellMarkup, isModest, Prose } from "./RichText";
import { GridTable } from "./table/GridTable";

const LONGEST_TEXT = 50_000;
const LIVE_TABLE = 3000;

/** Drawn from core's grid, which reads HTML and OTSL alike and refuses absurd spans. */
function RenderedTable({ markup }: { markup: string }) {
  // A large table is too slow to lay out at every key.
  const settled = useSettled(markup);
  const request = { markup: markup.length > LIVE_TABLE ? settled : markup };
  const { data, error } = useOperation("table_grid", request, { keepPrevious: true });
  if (error) return <Refusal error={error} />;
  return data && <PrintedGrid grid={data} />;
}

const PrintedGrid = memo(function PrintedGrid({ grid }: { grid: Grid }) {
  const rich = isModest(grid.cells.map(({ content }) => content).join("\n"));
  return (
    <GridTable grid={grid}>
      {({ rows, columns, content, text }, index) => (
        <td key={index} rowSpan={rows} colSpan={columns}>
          {rich ? <CellMarkup html={content} text={text} /> : text}
        </td>
      )}
    </GridTable>
  );
});

function RenderedText({ text }: { text: string }) {
  if (text.length > LONGEST_TEXT) return `${text.slice(0, LONGEST_TEXT)}…`;
  return isModest(text) ? <Prose text={text} /> : text;
}

/** A label or a prediction as it would be printed: dark ink on white, at its natural size. */
export const Rendered = memo(function Rendered(props: { kind: MatchKind; markup: string }) {
  const { kind, markup } = props;
  return (
    <div className="rendered" data-kind={kind}>
      {kind === "text" && <RenderedText text={markup} />}
      {kind === "table" && <RenderedTable markup={markup} />}
      {kind === "formula" && <Formula latex={markup} />}
    </div>
  );
});
