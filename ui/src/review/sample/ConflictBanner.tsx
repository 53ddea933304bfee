import { GitMerge } from "lucide-react";
import type { Change, SampleView } from "../../api";
import { Badge, Button } from "../../components";
import { useText } from "../../i18n";
import { restore } from "../actions";
import { TextDiff } from "../diff/TextDiff";
import { Byline, FieldValue, isLongText, useFieldTitle } from "./ChangeParts";
import { strings } from "./strings";

/** A text is shown with what sets it apart from its rival marked, which is often one character. */
function OptionValue({ option: { field, after }, rival }: { option: Change; rival?: Change }) {
  return isLongText(field) &&
    after &&
    typeof after === "string" &&
    typeof rival?.after === "string" ? (
    <TextDiff left={rival.after} right={after} layout="right" />
  ) : (
    <FieldValue field={field} value={after} />
  );
}

export function ConflictBanner({ sample: { id, conflicts, regions } }: { sample: SampleView }) {
  const text = useText(strings);
  const titleOf = useFieldTitle(regions);
  if (conflicts.length === 0) return null;
  return (
    <div className="conflicts" role="alert">
      {conflicts.map(({ run, region, field, title, options }) => (
        <section key={JSON.stringify([id, run, region, field])}>
          <p className="row">
            <GitMerge size={14} className="warn" aria-hidden />
            <b>{text.conflict(titleOf({ run, region, title }))}</b>
            <span className="truncate">{text.conflictHint}</span>
          </p>
          <div className="conflict-options">
            {options.map((option, index) => (
              <div key={option.edit} className="conflict-option">
                <div className="row">
                  <Byline change={option} />
                  {index === 0 && <Badge tone="accent">{text.inUse}</Badge>}
                  <span className="spacer" />
                  <Button small onClick={() => restore(id, option.edit)}>
                    {text.keep}
                  </Button>
                </div>
                <div className="conflict-value">
                  <OptionValue option={option} rival={options[index === 0 ? 1 : 0]} />
                </div>
              </div>
            ))}
          </div>
        </section>
      ))}
    </div>
  );
}
