import type { Match } from "../../../../api";
import { useText } from "../../../../i18n";
import { figureOf, LOSS_MARKS, lossOf } from "./loss";
import { strings } from "./strings";

/** A match's figure, with the mark that its region has on the page. */
export function LossFigure({ match }: { match: Match }) {
  const text = useText(strings);
  const loss = lossOf(match);
  const title = [text.losses[loss], match.cdm !== null && text.approximate].filter(Boolean);
  return (
    <span className="loss-figure" data-loss={loss} title={title.join("\n")}>
      {figureOf(match)}
      <b aria-label={text.losses[loss]}>{LOSS_MARKS[loss]}</b>
    </span>
  );
}
