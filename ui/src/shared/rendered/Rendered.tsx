import { memo } from "react";
import { useOperation, type Grid, type MatchKind } from "../../api";
import { useDebounced } from "../../state";
import { Formula } from "./Formula";
import { MarkupError } from "./Problem";
import { CellMarkup, isCheapToTypeset, Prose } from "./RichText";
import { GridTable, LARGE_TABLE_DELAY_MS, MAX_LIVE_TABLE_LENGTH } from "./GridTable";

const MAX_TEXT_LENGTH = 50_000;

/** A table drawn from core's grid. Core parses both HTML and OTSL, and refuses huge spans. */
function RenderedTable({ markup }: { markup: string }) {
  const debounced = useDebounced(markup, LARGE_TABLE_DELAY_MS);
  const request = { markup: markup.length > MAX_LIVE_TABLE_LENGTH ? debounced : markup };
  const { data, error } = useOperation("table_grid", request, { keepPrevious: true });
  if (error) return <MarkupError error={error} />;
  return data && <PrintedGrid grid={data} />;
}

const PrintedGrid = memo(function PrintedGrid({ grid }: { grid: Grid }) {
  const rich = isCheapToTypeset(grid.cells.map(({ content }) => content).join("\n"));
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
  if (text.length > MAX_TEXT_LENGTH) return `${text.slice(0, MAX_TEXT_LENGTH)}…`;
  return isCheapToTypeset(text) ? <Prose text={text} /> : text;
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
