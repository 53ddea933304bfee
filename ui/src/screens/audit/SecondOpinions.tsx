import { useState } from "react";
import { useOperation } from "../../api";
import type { JudgeComparison } from "../../api";
import { Button, ErrorCallout, Select } from "../../components";
import { formatDecimal, judgeName, useText } from "../../i18n";
import { openReview } from "../../state";
import { AgreementView } from "./AgreementView";
import { strings } from "./strings";

const titleOf = ({ run, judges }: JudgeComparison) => `${run} · ${judgeName(judges[1])}`;

export function SecondOpinions() {
  const text = useText(strings);
  const { data = [], error } = useOperation("judge_comparisons", null);
  const [chosen, setChosen] = useState("");
  const shown = data.find((each) => titleOf(each) === chosen) ?? data[0];
  if (!shown) return <ErrorCallout error={error} />;
  const { run, judges, mean_scores: means, disputes } = shown;
  const ids = disputes.map(({ id }) => id);
  return (
    <section className="stack audit-part" data-part="judges">
      <header className="row">
        <h2>{text.sideBySide}</h2>
        <Select
          small
          label={text.secondOpinion}
          value={titleOf(shown)}
          options={data.map(titleOf).map((value) => ({ value, label: value }))}
          onChange={setChosen}
        />
        <span className="spacer" />
        {ids.length > 0 && (
          <Button small onClick={() => openReview({ queue: "all", filter: { run, ids } }, ids[0])}>
            {text.disputes(ids.length)}
          </Button>
        )}
      </header>
      <p>
        {text.means(
          judgeName(judges[0]),
          formatDecimal(means[0]),
          judgeName(judges[1]),
          formatDecimal(means[1]),
        )}
      </p>
      <AgreementView agreement={shown.agreement} sides={[text.primary, text.second]} />
    </section>
  );
}
