import { useState } from "react";
import type { Change, Conflict, SampleView } from "../../../api";
import { Button } from "../../../components";
import { useText } from "../../../i18n";
import { TextDiff } from "../../../shared/diff/TextDiff";
import { Reason } from "../../../shared/editor/Reason";
import { Byline, FieldValue, isLongText, useFieldTitle } from "../../../shared/fields/ChangeParts";
import { restore } from "../actions";
import { strings } from "./strings";

const PAGE = 15;

function WhatChanged({ change: { field, before, after } }: { change: Change }) {
  if (isLongText(field) && typeof before === "string" && typeof after === "string") {
    return <TextDiff left={before} right={after} />;
  }
  return (
    <>
      {before !== null && (
        <>
          <FieldValue field={field} value={before} />
          {" → "}
        </>
      )}
      <FieldValue field={field} value={after} />
    </>
  );
}

export function History({ sample: { id, history, conflicts, regions } }: { sample: SampleView }) {
  const text = useText(strings);
  const titleOf = useFieldTitle(regions);
  const [limit, setLimit] = useState(PAGE);
  const isInUse = ({ run, region, field, after }: Change) => {
    const isSame = (it: Change | Conflict) =>
      it.run === run && it.region === region && it.field === field;
    // In a conflict the newest value need not be the one in use.
    if (conflicts.some(isSame)) return false;
    const newest = history.find(isSame);
    return JSON.stringify(newest?.after) === JSON.stringify(after);
  };

  if (history.length === 0) return <p className="muted">{text.noHistory}</p>;
  return (
    <ol className="history">
      {history.slice(0, limit).map((change) => (
        <li key={change.edit} data-field={change.field}>
          <div className="row">
            <b className="truncate spacer">{titleOf(change)}</b>
            {change.restorable && !isInUse(change) && (
              <Button small onClick={() => restore(id, change.edit)}>
                {text.restore}
              </Button>
            )}
          </div>
          <div className="history-value" tabIndex={0}>
            <WhatChanged change={change} />
          </div>
          {change.reason && (
            <p className="history-reason muted">
              <Reason>{change.reason}</Reason>
            </p>
          )}
          <Byline change={change} />
        </li>
      ))}
      {history.length > limit && (
        <li>
          <Button small onClick={() => setLimit(limit + PAGE)}>
            {text.older}
          </Button>
        </li>
      )}
    </ol>
  );
}
