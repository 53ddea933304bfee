import { useState } from "react";
import type { Attribute, RunScore } from "../../api";
import { Button, Select } from "../../components";
import { common, useSchemeNames, useText } from "../../i18n";
import { useOverview } from "../../state";
import type { BoardView } from "./boardView";
import { HeatLegend, HeatMap } from "./HeatMap";
import type { SliceColumn } from "./HeatMap";
import { strings } from "./strings";

const VALUES_AT_ONCE = 24;

/**
 * The first few values, with a button for more. An attribute can have a different value for every
 * sample.
 */
export function usePagedValues<Value>(values: Value[]) {
  const text = useText(strings);
  const [limit, setLimit] = useState(VALUES_AT_ONCE);
  const more = values.length > limit && (
    <Button small variant="ghost" onClick={() => setLimit(limit + VALUES_AT_ONCE)}>
      {text.moreValues(Math.min(VALUES_AT_ONCE, values.length - limit))}
    </Button>
  );
  return [values.slice(0, limit), more] as const;
}

type SliceKind = "category_scores" | "difficulty_scores" | "attribute_scores";

/** A slice with the figure that runs can be compared by. */
function sliceOf(run: RunScore, kind: SliceKind, id: string) {
  const slice = run[kind][id];
  return slice && { ...slice, score: slice.board_score };
}

/** The slices that hold samples: those of `order` first, then any others. */
function nonEmptySlices(runs: RunScore[], kind: SliceKind, order: { id: string }[] = []): string[] {
  const found = new Set(
    runs.flatMap((run) => Object.keys(run[kind]).filter((id) => run[kind][id]?.count)),
  );
  return [...new Set([...order.map(({ id }) => id).filter((id) => found.has(id)), ...found])];
}

export function SchemeSlices({ view }: { view: BoardView }) {
  const text = useText(strings);
  const names = useSchemeNames();
  const { scheme } = useOverview();
  const { runs, judge } = view.board;
  const categories = nonEmptySlices(runs, "category_scores", scheme.categories);
  const difficulties = nonEmptySlices(runs, "difficulty_scores", scheme.difficulties);
  if (![...categories, ...difficulties].some(Boolean)) return null;
  const columns: SliceColumn[] = [
    ...categories.map((id) => ({
      key: `category:${id}`,
      title: names.category(id),
      filter: { categories: [id] },
      of: (run: RunScore) => sliceOf(run, "category_scores", id),
    })),
    ...difficulties.map((id, index) => ({
      key: `difficulty:${id}`,
      title: names.difficulty(id),
      startsGroup: index === 0,
      filter: { difficulties: [id] },
      of: (run: RunScore) => sliceOf(run, "difficulty_scores", id),
    })),
  ];
  return (
    <section className="board-part">
      <header className="row">
        <h3 className="spacer">{text.slices}</h3>
        <HeatLegend judged={judge !== null} />
      </header>
      <HeatMap view={view} columns={columns} />
    </section>
  );
}

export interface AttributeChoice {
  attributes: Attribute[];
  attribute: string | undefined;
  onAttribute: (name: string) => void;
}

export function AttributeSlices({
  view,
  attributes,
  attribute,
  onAttribute,
}: AttributeChoice & { view: BoardView }) {
  const text = useText(strings);
  const words = useText(common);
  const [values, more] = usePagedValues(nonEmptySlices(view.board.runs, "attribute_scores"));
  if (attribute === undefined) return null;
  const columns = values.map((value) => ({
    key: `attribute:${value}`,
    title: value || words.none,
    filter: { attributes: { [attribute]: value } },
    of: (run: RunScore) => sliceOf(run, "attribute_scores", value),
  }));
  return (
    <section className="board-part">
      <header className="row">
        <h3>{text.byAttribute}</h3>
        <Select
          small
          label={text.chooseAttribute}
          value={attribute}
          options={attributes.map(({ name }) => ({ value: name, label: name }))}
          onChange={onAttribute}
        />
        {more}
      </header>
      <HeatMap view={view} columns={columns} />
    </section>
  );
}
