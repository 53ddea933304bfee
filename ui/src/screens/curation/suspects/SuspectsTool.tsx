import { useOperation } from "../../../api";
import { ErrorCallout } from "../../../components";
import { useText } from "../../../i18n";
import { QueuePeek } from "../QueuePeek";
import { DrawForm } from "./DrawForm";
import { SpotCheckCard } from "./SpotCheckCard";
import { strings } from "./strings";

export function SuspectsTool() {
  const text = useText(strings);
  const { data: check, error } = useOperation("spot_check", null);
  return (
    <div className="curate-columns">
      <section className="curate-part">
        <h2>{text.suspects}</h2>
        <p className="curate-intro">{text.suspectsIntro}</p>
        <QueuePeek queue="suspects" action={text.reviewSuspects} summary={text.suspectCount} />
      </section>
      <section className="curate-part">
        <h2>{text.spotCheck}</h2>
        <p className="curate-intro">{text.spotCheckIntro}</p>
        <ErrorCallout error={error} />
        {check && <SpotCheckCard check={check} />}
        {check !== undefined && <DrawForm check={check} />}
      </section>
    </div>
  );
}
