import { useOperation } from "../../../api";
import { ErrorCallout } from "../../../components";
import { useText } from "../../../i18n";
import { QueuePreview } from "../QueuePreview";
import { DrawForm } from "./DrawForm";
import { SpotCheckCard } from "./SpotCheckCard";
import { strings } from "./strings";

export function SuspectsTool() {
  const text = useText(strings);
  const { data: check, error } = useOperation("spot_check", null);
  return (
    <div className="tool-columns">
      <section className="tool-part">
        <h2>{text.suspects}</h2>
        <p className="tool-intro">{text.suspectsIntro}</p>
        <QueuePreview queue="suspects" action={text.reviewSuspects} summary={text.suspectCount} />
      </section>
      <section className="tool-part">
        <h2>{text.spotCheck}</h2>
        <p className="tool-intro">{text.spotCheckIntro}</p>
        <ErrorCallout error={error} />
        {check && <SpotCheckCard check={check} />}
        {check !== undefined && <DrawForm check={check} />}
      </section>
    </div>
  );
}
