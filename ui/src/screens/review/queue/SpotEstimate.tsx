import { useOperation } from "../../../api";
import { ErrorCallout } from "../../../components";
import { useLocalised, useText } from "../../../i18n";
import { Reason } from "../../../shared/editor/Reason";
import { strings } from "./strings";

/** How far the spot check has come, and what it says of the whole set so far. */
export function SpotEstimate() {
  const text = useText(strings).spot;
  const localised = useLocalised();
  const { data: check, error } = useOperation("spot_check", null);
  if (!check) return <ErrorCallout error={error} />;
  const { checked, drawn, wrong, population, advice, still_wrong: left } = check;
  return (
    <div className="spot-estimate" role="status">
      <span>{text.progress(checked, drawn.length, wrong.length)}</span>
      {left ? (
        <>
          <b>{text.estimate(Math.round(left.estimate), population)}</b>
          <span className="muted">{text.interval(left.low, left.high)}</span>
        </>
      ) : (
        !advice && <span className="muted">{text.howTo}</span>
      )}
      {advice && (
        <span className="warn">
          <Reason>{localised(advice)}</Reason>
        </span>
      )}
    </div>
  );
}
