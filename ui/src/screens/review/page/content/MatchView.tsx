import { memo, useState, type ReactNode } from "react";
import { useOperation, type CellMark, type Grid, type Match, type Typeset } from "../../../../api";
import { Segmented } from "../../../../components";
import { useLocalised, useText } from "../../../../i18n";
import type { Hunk } from "../../../../shared/diff/hunks";
import { TextDiff } from "../../../../shared/diff/TextDiff";
import { useDebounced } from "../../../../state";
import { Formula } from "../../../../shared/rendered/Formula";
import { Problem, MarkupError } from "../../../../shared/rendered/Problem";
import { strings } from "./strings";
import {
  GridTable,
  LARGE_TABLE_DELAY_MS,
  MAX_LIVE_TABLE_LENGTH,
} from "../../../../shared/rendered/GridTable";

function Sides({ match, children }: { match: Match; children: [ReactNode, ReactNode] }) {
  const text = useText(strings);
  return (
    <div className="match-sides">
      {(["gt", "pred"] as const).map((side, index) => (
        <figure key={side} data-side={side}>
          <figcaption>{text.sides[side]}</figcaption>
          <div>{match[side] ? children[index] : <span className="muted">{text.nothing}</span>}</div>
        </figure>
      ))}
    </div>
  );
}

type MarkedGridProps = { grid: Grid; marks: CellMark[]; other: Grid };

const MarkedGrid = memo(function MarkedGrid({ grid, marks, other }: MarkedGridProps) {
  const text = useText(strings);
  const byCell = new Map(marks.map((mark) => [mark.cell, mark]));
  const explain = ({ fault, partner }: CellMark) =>
    fault === "content" && partner !== null
      ? text.otherReads(other.cells[partner]?.text ?? "")
      : text.faultHints[fault];
  return (
    <GridTable grid={grid}>
      {(cell, index) => {
        const mark = byCell.get(index);
        return (
          <td
            key={index}
            rowSpan={cell.rows}
            colSpan={cell.columns}
            data-fault={mark?.fault}
            title={mark && explain(mark)}
          >
            {cell.text}
          </td>
        );
      }}
    </GridTable>
  );
});

function Tables({ match }: { match: Match }) {
  const text = useText(strings);
  // Compare the normalised tables. What normalising removes does not affect the score, so it is not
  // marked.
  const gt = match.norm_gt || match.gt;
  const rested = useDebounced(gt, LARGE_TABLE_DELAY_MS);
  const request = {
    gt: gt.length > MAX_LIVE_TABLE_LENGTH ? rested : gt,
    pred: match.norm_pred || match.pred,
  };
  const { data, error } = useOperation("compare_tables", request, { keepPrevious: true });
  if (error) return match.flaw ? null : <MarkupError error={error} />;
  if (!data) return null;
  const { grids, marks } = data;
  return (
    <>
      <p className="match-legend">
        {(["content", "structure"] as const).map((fault) => (
          <span key={fault} title={text.faultHints[fault]}>
            <i data-fault={fault} />
            {text.faults[fault](
              Math.max(...marks.map((side) => side.filter((mark) => mark.fault === fault).length)),
            )}
          </span>
        ))}
      </p>
      <Sides match={match}>
        <MarkedGrid grid={grids[0]} marks={marks[0]} other={grids[1]} />
        <MarkedGrid grid={grids[1]} marks={marks[1]} other={grids[0]} />
      </Sides>
    </>
  );
}

const unmatchedIn = ({ symbols }: Typeset) => symbols.filter(({ matched }) => !matched).length;

function Formulas({ match }: { match: Match }) {
  const text = useText(strings);
  const request = { gt: match.gt, pred: match.pred };
  const { data, error } = useOperation("explain_formula", request, { keepPrevious: true });
  if (error) return <MarkupError error={error} />;
  if (!data) return null;
  return (
    <>
      <p className="match-legend">
        <span title={text.approximateHint}>{text.approximate}</span>
        <span>
          <i className="unmatched" />
          {text.unmatched(unmatchedIn(data.gt), unmatchedIn(data.pred))}
        </span>
      </p>
      <Sides match={match}>
        <Formula marked latex={data.gt.marked || match.gt} />
        <Formula marked latex={data.pred.marked || match.pred} />
      </Sides>
    </>
  );
}

type View = "drawn" | "written" | "scored";

interface MatchViewProps {
  match: Match;
  /** Called when a difference from the ground truth as it is written is clicked. */
  onChoose?: (match: Match, hunk: Hunk) => void;
}

/**
 * A run's prediction beside the ground truth that it was matched to, with the differences marked.
 */
export const MatchView = memo(function MatchView({ match, onChoose }: MatchViewProps) {
  const text = useText(strings);
  const localised = useLocalised();
  const [chosen, setChosen] = useState<View>("drawn");
  const { kind, flaw } = match;
  const views: View[] = kind === "text" ? ["written", "scored"] : ["drawn", "written", "scored"];
  const view = views.includes(chosen) ? chosen : "written";
  return (
    <div className="match-view" data-kind={kind}>
      <Segmented
        label={text.show}
        value={view}
        options={views.map((value) => ({ value, label: text.views[value] }))}
        onChange={setChosen}
      />
      {view === "drawn" &&
        (kind === "table" ? <Tables match={match} /> : <Formulas match={match} />)}
      {view === "written" && (
        <TextDiff left={match.gt} right={match.pred} onChoose={(hunk) => onChoose?.(match, hunk)} />
      )}
      {view === "scored" && (
        <>
          <p className="match-legend">{text.edits(match.edits, match.length)}</p>
          <TextDiff left={match.norm_gt} right={match.norm_pred} />
        </>
      )}
      {flaw && <Problem>{localised(flaw)}</Problem>}
    </div>
  );
});
