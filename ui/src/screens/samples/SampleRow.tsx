import { memo } from "react";
import type { MouseEvent } from "react";
import type { Row } from "../../api";
import { Badge, classes, CutInTheMiddle, StatusMark, Thumbnail } from "../../components";
import type { Tone } from "../../components";
import { formatCount, useSchemeNames, useText } from "../../i18n";
import { InlineLabelEditor, VisibleText } from "../../shared/editor";
import { useOverview } from "../../state";
import { DECIMALS, useFigures } from "./figures";
import { strings } from "./strings";
import type { Table } from "./useTable";

/** More characters than a row has room for, so a runaway line costs no more than a short one. */
const PREVIEW_WIDTH = 500;

const FLAG_TONES = { severe: "bad", stale: "warn", overridden: "accent" } satisfies Record<
  string,
  Tone
>;
const FLAGS = Object.keys(FLAG_TONES) as (keyof typeof FLAG_TONES)[];

const LabelPreview = memo(function LabelPreview({
  label,
  fit,
}: {
  label: string | null;
  fit: number;
}) {
  const text = useText(strings);
  if (!label)
    return <span className="muted">{label === null ? text.noLabel : text.emptyLabel}</span>;
  const start = label
    .split("\n", fit)
    .map((line) => line.slice(0, PREVIEW_WIDTH))
    .join("\n");
  const lines = label.trimEnd().split("\n").length;
  return (
    <>
      <div className="samples-label-text">
        <VisibleText text={start} />
      </div>
      {lines > fit && (
        <span className="samples-more muted" title={text.moreLines(lines - fit)}>
          +{formatCount(lines - fit)}
        </span>
      )}
    </>
  );
});

/** A row's cells. `row` is undefined until it has loaded. */
export function SampleCells({
  id,
  index,
  row,
  table,
  lines,
}: {
  id: string;
  index: number;
  row: Row | undefined;
  table: Table;
  /** How many lines of the label fit. */
  lines: number;
}) {
  const text = useText(strings);
  const names = useSchemeNames();
  const { scheme } = useOverview();
  const figures = useFigures();
  const editing = table.editing === id;
  const isPage = row?.kind === "page";
  const select = (event: MouseEvent) => {
    event.stopPropagation();
    if (event.shiftKey) table.extendTo(index);
    else table.toggle(index);
  };
  const edit = (event: MouseEvent) => {
    if (isPage || event.shiftKey || event.ctrlKey || event.metaKey) return;
    event.stopPropagation();
    if (!editing) table.edit(index);
  };
  return (
    <>
      <div role="gridcell" className="samples-check" onClick={select}>
        <input
          type="checkbox"
          tabIndex={-1}
          aria-label={text.select(id)}
          checked={table.selected.has(id)}
          readOnly
        />
      </div>
      <div role="gridcell" className="number muted">
        {formatCount(index + 1)}
      </div>
      <div role="rowheader" className="samples-id">
        <button
          type="button"
          tabIndex={-1}
          className="truncate"
          title={text.review(id)}
          onClick={() => table.review(index)}
        >
          <CutInTheMiddle text={id} />
        </button>
        {row && (
          <div className="samples-flags">
            {row.conflicts && <Badge tone="bad">{text.conflict}</Badge>}
            {row.model_made && <Badge title={text.modelMadeHint}>{text.modelMade}</Badge>}
            {FLAGS.filter((flag) => row[flag] > 0).map((flag) => (
              <Badge key={flag} tone={FLAG_TONES[flag]} title={text.inRuns(row[flag])}>
                {row[flag] > 1 ? `${text[flag]} ×${row[flag]}` : text[flag]}
              </Badge>
            ))}
          </div>
        )}
      </div>
      {row && (
        <>
          <div role="gridcell" className="samples-image" onDoubleClick={() => table.review(index)}>
            <Thumbnail row={row} />
          </div>
          <div
            role="gridcell"
            className="samples-label"
            data-column="label"
            data-kind={row.kind}
            onClick={edit}
          >
            {editing && !isPage ? (
              <InlineLabelEditor
                sample={id}
                label={row.label}
                onDone={() => table.stopEditing(id)}
              />
            ) : (
              <LabelPreview label={row.label} fit={lines} />
            )}
          </div>
          {scheme.categories.length > 0 && (
            <div role="gridcell" data-column="category" title={names.category(row.category)}>
              <span className="truncate">{row.category ?? "–"}</span>
            </div>
          )}
          {scheme.difficulties.length > 0 && (
            <div role="gridcell" data-column="difficulty">
              <span className="truncate">
                {row.difficulty ? names.difficulty(row.difficulty) : "–"}
              </span>
            </div>
          )}
          <div role="gridcell" data-column="status">
            <StatusMark status={row.status} />
          </div>
          {figures.map((figure) => (
            <div
              key={figure}
              role="gridcell"
              data-column={figure}
              className={classes("number", figure !== figures[0] && "muted")}
            >
              {row[figure]?.toFixed(DECIMALS[figure]) ?? "–"}
            </div>
          ))}
        </>
      )}
    </>
  );
}
