// Cuts a diff into rows for display, and groups the unchanged rows that can be folded away.

import type { Piece } from "../../api/bindings";
import { differsInLineEndsOnly, type Side } from "./hunks";

export type Segment = Pick<Piece, Side> & {
  kind: "same" | "hunk" | "line-end" | "ignored";
  piece: number;
};

/** Whole lines of both texts that belong side by side. `line` is where it starts in the left text. */
export type Row = { line: number; segments: Segment[]; changed: boolean };

/** Rows that are shown, or a stretch of unchanged ones that can be folded away. */
export type Block = { start: number; rows: Row[]; foldable: boolean };

const CONTEXT_ROWS = 1;
const FEWEST_FOLDED_ROWS = 3;

export function rowsOf(pieces: readonly Piece[]): Row[] {
  const rows: Row[] = [];
  let line = 1;
  let row: Row | null = null;
  let leftMidLine = false;
  let rightMidLine = false;

  const add = (segment: Segment) => {
    if (!row) {
      row = { line, segments: [], changed: false };
      rows.push(row);
    }
    row.segments.push(segment);
    row.changed ||= segment.kind === "hunk";
    line += segment.left.split("\n").length - 1;
    if (segment.left) leftMidLine = !segment.left.endsWith("\n");
    if (segment.right) rightMidLine = !segment.right.endsWith("\n");
    if (!leftMidLine && !rightMidLine) row = null;
  };

  pieces.forEach(({ left, right, ignored }, piece) => {
    if (differsInLineEndsOnly(pieces, piece)) {
      add({ left, right, piece, kind: "line-end" });
    } else if (left !== right) {
      add({ left, right, piece, kind: ignored ? "ignored" : "hunk" });
    } else {
      for (const text of left.match(/[^\n]*\n|[^\n]+/g) ?? [])
        add({ left: text, right: text, piece, kind: "same" });
    }
  });
  return rows;
}

export function blocksOf(rows: readonly Row[]): Block[] {
  const blocks: Block[] = [];
  rows.forEach((row, index) => {
    const near = rows.slice(Math.max(0, index - CONTEXT_ROWS), index + CONTEXT_ROWS + 1);
    const foldable = !near.some((other) => other.changed);
    const last = blocks.at(-1);
    if (last?.foldable === foldable) last.rows.push(row);
    else blocks.push({ start: index, rows: [row], foldable });
  });
  return blocks.map((block) => ({
    ...block,
    foldable: block.foldable && block.rows.length >= FEWEST_FOLDED_ROWS,
  }));
}
