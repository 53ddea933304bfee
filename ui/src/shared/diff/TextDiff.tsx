import { useMemo } from "react";
import { Failure } from "../../components";
import { DiffView, type DiffLayout } from "./DiffView";
import { hunksOf, type Hunk } from "./hunks";
import { useDiff } from "./useDiff";

interface TextDiffProps {
  left: string;
  right: string;
  layout?: DiffLayout;
  /**
   * Applies the comparison rules. They are meant for predictions: a change to a label is shown in
   * full.
   */
  byRules?: boolean;
  /** Called when a difference is clicked. */
  onChoose?: (hunk: Hunk) => void;
}

/** A read-only diff of two texts. */
export function TextDiff({ left, right, layout, byRules, onChoose }: TextDiffProps) {
  const { pieces, error } = useDiff(left, right);
  const shown = useMemo(
    () => (byRules ? pieces : pieces?.map((piece) => ({ ...piece, ignored: false }))),
    [pieces, byRules],
  );
  if (error) return <Failure error={error} />;
  if (!shown) return null;
  const choose = (piece: number) => {
    const hunk = hunksOf(shown).find((it) => it.piece === piece);
    if (hunk) onChoose?.(hunk);
  };
  return <DiffView pieces={shown} layout={layout} onChoose={onChoose && choose} />;
}
