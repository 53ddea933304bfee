import type { Query, SortBy } from "../../api";
import { SortButton } from "../../components";
import { useText } from "../../i18n";
import { selectSamples, useOverview } from "../../state";
import { useFigures } from "./figures";
import { strings } from "./strings";
import type { Table } from "./useTable";

export function TableHeader({ query, table }: { query: Query; table: Table }) {
  const text = useText(strings);
  const { scheme } = useOverview();
  const all = table.selected.size === table.ids.length;
  const heading = (sort: SortBy, numberHint?: string) => {
    const current = sort === (query.sort ?? "order");
    const direction = current ? (query.descending ? "descending" : "ascending") : undefined;
    return (
      <div
        key={sort}
        role="columnheader"
        data-sort={sort}
        aria-sort={direction}
        className={numberHint && "number"}
      >
        <SortButton
          direction={direction}
          title={numberHint}
          onClick={() => selectSamples({ ...query, sort, descending: direction === "ascending" })}
        >
          {text.columns[sort]}
        </SortButton>
      </div>
    );
  };
  const whose = query.filter?.run ?? text.meanOfRuns;
  return (
    <div role="row" aria-rowindex={1} className="samples-head">
      <div role="columnheader" className="samples-check">
        <input
          type="checkbox"
          aria-label={text.selectAll}
          checked={all}
          ref={(box) => {
            if (box) box.indeterminate = !all && table.selected.size > 0;
          }}
          onChange={all ? table.clearSelection : table.selectAll}
        />
      </div>
      {heading("order", text.importOrder)}
      {heading("id")}
      <div role="columnheader">{text.image}</div>
      {heading("label")}
      {scheme.categories.length > 0 && heading("category")}
      {scheme.difficulties.length > 0 && heading("difficulty")}
      {heading("status")}
      {useFigures().map((figure) => heading(figure, whose))}
    </div>
  );
}
