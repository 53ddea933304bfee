import type { Scores } from "../../api";
import { Button, Callout } from "../../components";
import { useLocalised, useText } from "../../i18n";
import { useOverview } from "../../state";
import { openConflicts } from "./open";
import { strings } from "./strings";

export function ConflictWarning({ scores: { conflict_warning } }: { scores: Scores }) {
  const text = useText(strings);
  const localised = useLocalised();
  const overview = useOverview();
  if (!conflict_warning) return null;
  return (
    <Callout tone="warn">
      <div className="row">
        <p className="spacer">{localised(conflict_warning)}</p>
        <Button small onClick={() => openConflicts(overview)}>
          {text.settle}
        </Button>
      </div>
    </Callout>
  );
}
