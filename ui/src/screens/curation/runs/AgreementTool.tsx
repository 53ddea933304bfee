import { useOperation } from "../../../api";
import { Failure, Loading } from "../../../components";
import { useText } from "../../../i18n";
import { useShownRunCount } from "../../../state";
import { NeedsRuns } from "../NeedsRuns";
import { Contenders } from "./Contenders";
import { Matrix } from "./Matrix";
import { strings } from "./strings";

export function AgreementTool() {
  const text = useText(strings);
  const enabled = useShownRunCount() > 1;
  const { data, error, refetch } = useOperation("agreement", null, { enabled });
  if (!enabled) return <NeedsRuns title={text.needsTwo} hint={text.needsTwoHint} />;
  if (error) return <Failure error={error} onRetry={refetch} />;
  if (!data) return <Loading />;
  return (
    <>
      <section className="tool-part agreement">
        <h2>{text.matrix}</h2>
        <p className="tool-intro">{text.matrixIntro(data.matrix_samples)}</p>
        <Matrix runs={data.runs} matrix={data.matrix} />
      </section>
      <section className="tool-part">
        <h2>{text.contenders}</h2>
        <p className="tool-intro">
          {data.contenders.length > 0 ? text.contendersIntro : text.noHumanLabels}
        </p>
        {data.contenders.length > 0 && <Contenders contenders={data.contenders} />}
      </section>
    </>
  );
}
