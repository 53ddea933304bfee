import { UnfoldVertical } from "lucide-react";
import { memo, useMemo, useState } from "react";
import type { Piece } from "../../api";
import { classes } from "../../components";
import { useText } from "../../i18n";
import { ClippedText } from "./ClippedText";
import type { Side } from "./hunks";
import { blocksOf, rowsOf, type Block, type Row, type Segment } from "./rows";
import { strings } from "./strings";

const SIDES = { inline: ["both"], "side-by-side": ["left", "right"], right: ["right"] } as const;
export type DiffLayout = keyof typeof SIDES;

interface DiffViewProps {
  pieces: readonly Piece[];
  /** Inline by default. `right` shows only the right half of the side-by-side layout. */
  layout?: DiffLayout;
  /** The index of the piece that is the chosen hunk. */
  chosen?: number;
  onChoose?: (piece: number) => void;
  onTake?: (piece: number) => void;
}

type Choice = Omit<DiffViewProps, "pieces">;

/** How many pieces are drawn at a time, so that a very long prediction cannot freeze the page. */
const PAGE = 600;

function SegmentView({
  segment,
  side,
  chosen,
  onChoose,
  onTake,
}: Choice & { segment: Segment; side: Side | "both" }) {
  const text = useText(strings);
  const { kind, left, right, piece } = segment;
  if (kind === "same") return <ClippedText text={left} />;
  if (kind === "line-end") {
    const own = side === "both" ? (left.includes("\r") ? left : right) : segment[side];
    return (
      <>
        {own.includes("\r") && <span className="glyph-line-end" data-glyph="CRLF" />}
        {own.replaceAll("\r", "")}
      </>
    );
  }
  if (kind === "ignored") {
    return (
      <span className="diff-ignored" title={text.ignored(left, right)}>
        <ClippedText text={side === "both" ? right || left : segment[side]} />
      </span>
    );
  }
  const removed = side === "right" ? "" : left;
  const added = side === "left" ? "" : right;
  return (
    <span
      className={classes("diff-hunk", !removed && !added && "diff-gap")}
      aria-current={piece === chosen || undefined}
      onClick={() => onChoose?.(piece)}
    >
      {onTake && (
        <button
          type="button"
          className="diff-take"
          tabIndex={-1}
          aria-label={text.take}
          onClick={(event) => {
            event.stopPropagation();
            onTake(piece);
          }}
        />
      )}
      {removed && (
        <del>
          <ClippedText text={removed} whiteSpace />
        </del>
      )}
      {added && (
        <ins>
          <ClippedText text={added} whiteSpace />
        </ins>
      )}
    </span>
  );
}

function RowView({ row, ...choice }: Choice & { row: Row }) {
  return (
    <div className={classes("diff-row", row.changed && "diff-changed")}>
      <span
        className="diff-number"
        data-line={row.segments.some(({ left }) => left) ? row.line : undefined}
      />
      {SIDES[choice.layout ?? "inline"].map((side) => (
        <div key={side} className="diff-text" dir="auto">
          {row.segments.map((segment, index) => (
            <SegmentView key={index} segment={segment} side={side} {...choice} />
          ))}
        </div>
      ))}
    </div>
  );
}

function BlockView({ block, ...choice }: Choice & { block: Block }) {
  const text = useText(strings);
  const [unfolded, setUnfolded] = useState(false);
  if (block.foldable && !unfolded) {
    return (
      <button type="button" className="diff-fold" onClick={() => setUnfolded(true)}>
        <UnfoldVertical size={12} aria-hidden />
        {text.unchanged(block.rows.length)}
      </button>
    );
  }
  return block.rows.map((row, index) => <RowView key={index} row={row} {...choice} />);
}

/** Draws core's diff. The two sides of a hunk differ in colour and in their underline. */
export const DiffView = memo(function DiffView({ pieces, ...choice }: DiffViewProps) {
  const text = useText(strings);
  const [pages, setPages] = useState(1);
  const limit = PAGE * Math.max(pages, Math.ceil(((choice.chosen ?? 0) + 1) / PAGE));
  const blocks = useMemo(() => blocksOf(rowsOf(pieces.slice(0, limit))), [pieces, limit]);
  return (
    <div className="diff">
      {blocks.map((block) => (
        <BlockView key={block.start} block={block} {...choice} />
      ))}
      {pieces.length > limit && (
        <button type="button" className="diff-fold" onClick={() => setPages(limit / PAGE + 1)}>
          {text.showMore}
        </button>
      )}
    </div>
  );
});
