import { UserRound } from "lucide-react";
import { Badge } from "../../components";
import { useText } from "../../i18n";
import { useOthersOn } from "./presence";
import { strings } from "./strings";

/** Who else is on a sample. `brief` gives only an icon, for a row of a list. */
export function OthersHere({ sample, brief }: { sample: string; brief?: boolean }) {
  const { alsoHere } = useText(strings);
  const names = useOthersOn(sample);
  if (names.length === 0) return null;
  return (
    <Badge tone="warn" className="others-here" title={alsoHere(names)}>
      <UserRound size={11} aria-hidden />
      <span className={brief ? "visually-hidden" : "truncate"}>{alsoHere(names)}</span>
    </Badge>
  );
}
