import { Failure } from "../../components";
import { DiffView, type DiffLayout } from "./DiffView";
import { useDiff } from "./useDiff";

/** A diff to read, with nothing to take. */
export function TextDiff({
  left,
  right,
  layout,
}: {
  left: string;
  right: string;
  layout?: DiffLayout;
}) {
  const { pieces, error } = useDiff(left, right);
  if (error) return <Failure error={error} />;
  return pieces ? <DiffView pieces={pieces} layout={layout} /> : null;
}
