import { useOperation, type BreakdownRow, type RunScore } from "../../api";
import { ErrorCallout, Select } from "../../components";
import { common, useText } from "../../i18n";
import { useLayout } from "../../state";
import type { BoardView } from "./boardView";
import { HeatLegend, HeatMap } from "./HeatMap";
import { figuresOf, SCALES, type Figure } from "./pageFigures";
import { pageStrings } from "./pageStrings";
import { usePagedValues } from "./Slices";
import { strings } from "./strings";

interface BreakdownProps {
  view: BoardView;
  level: "pages" | "blocks";
  rows: BreakdownRow[];
}

function Breakdown({ view, level, rows }: BreakdownProps) {
  const text = useText(pageStrings);
  const { chooseAttribute } = useText(strings);
  const { none } = useText(common);
  const headings = { ...text.figures, score: text.partial };
  const [chosenAttribute, setAttribute] = useLayout(`leaderboard.${level}.attribute`, "");
  const [chosenFigure, setFigure] = useLayout<Figure>(`leaderboard.${level}.figure`, "score");
  const attributes = [...new Set(rows.map((row) => row.attribute))];
  const valuesOf = (name?: string) => rows.filter((row) => row.attribute === name);
  const attribute = attributes.includes(chosenAttribute)
    ? chosenAttribute
    : (attributes.find((name) => valuesOf(name).length > 1) ?? attributes[0]);
  const values = valuesOf(attribute);
  const [shown, more] = usePagedValues(values);
  // A block is of one kind, so a mean of Overall's parts would only repeat one of them.
  const figures = figuresOf(values.flatMap((row) => Object.values(row.runs))).filter(
    (figure) => level === "pages" || figure !== "score",
  );
  const figure = figures.includes(chosenFigure) ? chosenFigure : figures[0];
  if (attribute === undefined) return null;

  const columns = shown.map(({ value, count, runs }) => ({
    key: `${attribute}:${value}`,
    title: value.replaceAll("_", " ") || none,
    filter: level === "pages" ? { attributes: { [attribute]: value } } : undefined,
    of: (run: RunScore) => ({ count, score: (figure && runs[run.run_name]?.[figure]) ?? null }),
  }));
  return (
    <section className="board-part" data-breakdown={level}>
      <header className="row">
        <h3>{text.breakdowns[level]}</h3>
        <Select
          small
          label={chooseAttribute}
          value={attribute}
          options={attributes.map((name) => ({ value: name, label: name }))}
          onChange={setAttribute}
        />
        {figure && (
          <Select
            small
            label={text.chooseFigure}
            value={figure}
            options={figures.map((value) => ({ value, label: headings[value][0] ?? value }))}
            onChange={setFigure}
          />
        )}
        {more}
        <span className="spacer" />
        <HeatLegend judged={false} />
      </header>
      <HeatMap view={view} columns={columns} scale={SCALES[figure ?? "score"]} />
    </section>
  );
}

/** A board of pages by each attribute of its pages, and of their blocks. */
export function PageBreakdown({ view }: { view: BoardView }) {
  const { data, error } = useOperation("page_breakdown", view.request, { keepPrevious: true });
  if (!data) return <ErrorCallout error={error} />;
  return (["pages", "blocks"] as const).map((level) => (
    <Breakdown key={level} view={view} level={level} rows={data[level]} />
  ));
}
