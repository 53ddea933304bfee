import { useMemo } from "react";
import { Failure } from "../../components";
import { DiffView, type DiffLayout } from "./DiffView";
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
}

/** A read-only diff of two texts. */
export function TextDiff({ left, right, layout, byRules }: TextDiffProps) {
  const { pieces, error } = useDiff(left, right);
  const shown = useMemo(
    () => (byRules ? pieces : pieces?.map((piece) => ({ ...piece, ignored: false }))),
    [pieces, byRules],
  );
  if (error) return <Failure error={error} />;
  return shown ? <DiffView pieces={shown} layout={layout} /> : null;
}
