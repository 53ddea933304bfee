import { ListChecks, ShieldCheck } from "lucide-react";
import { useState } from "react";
import { leaveField, useCommands } from "../../commands";
import {
  Badge,
  Button,
  Empty,
  ErrorCallout,
  Form,
  JobProgress,
  Kbd,
  PathField,
  Tooltip,
} from "../../components";
import { formatTime, useText } from "../../i18n";
import { useLocale } from "../../state";
import { FINDING_DIALOGS } from "./FindingDialogs";
import { FindingList } from "./FindingList";
import { strings } from "./strings";
import type { PendingAction } from "./useFindingActions";
import { useValidation, useIsOutdated, useTrainingFolder } from "./validation";
import type { ValidationResult } from "./validation";

function Status({ result }: { result: ValidationResult }) {
  const text = useText(strings);
  const outdated = useIsOutdated();
  const checked = text.checked(result.samples, formatTime(result.time, useLocale()));
  return (
    <p className="row" role="status" data-check={outdated ? "outdated" : "current"}>
      {outdated && <Badge tone="warn">{text.outdated}</Badge>}
      <span className="muted truncate" title={checked}>
        {outdated ? text.outdatedHint : checked}
      </span>
    </p>
  );
}

export function ValidationPanel() {
  const text = useText(strings);
  const { result, running, error } = useValidation();
  const { typed, validate } = useTrainingFolder();
  const outdated = useIsOutdated();
  const [pendingAction, setPendingAction] = useState<PendingAction | null>(null);
  useCommands([
    {
      id: "release.check",
      group: text.title,
      title: text.checkTheSet,
      keys: ["c"],
      enabled: !running,
      run: validate,
    },
  ]);
  const submit = () => {
    leaveField();
    void validate();
  };
  const Dialog = pendingAction && FINDING_DIALOGS[pendingAction.action];

  return (
    <section aria-label={text.validate}>
      <Form className="validation-form" onSubmit={submit}>
        <div className="row">
          <h2>{text.validate}</h2>
          {running ? <JobProgress /> : result && <Status result={result} />}
          <span className="spacer" />
          <Tooltip content={text.checkTheSet} keys="c">
            <Button
              type="submit"
              icon={ListChecks}
              variant={result && !outdated ? "default" : "primary"}
              disabled={running}
            >
              {result ? text.checkAgain : text.checkTheSet}
            </Button>
          </Tooltip>
        </div>
        <PathField
          name="train"
          label={text.train}
          placeholder={text.trainHint}
          pickers={["folder"]}
          readOnly={running}
          value={typed}
          onChange={(typedTrain) => useValidation.setState({ typedTrain })}
        />
        <ErrorCallout error={error} />
      </Form>
      {!result && (
        <Empty
          icon={ListChecks}
          title={running ? text.checking : text.unchecked}
          hint={text.uncheckedHint}
        >
          {!running && (
            <>
              <Kbd keys="c" /> {text.checkTheSet}
            </>
          )}
        </Empty>
      )}
      {result?.findings.length === 0 && (
        <Empty icon={ShieldCheck} title={text.clean} hint={text.cleanHint} />
      )}
      {result && result.findings.length > 0 && (
        <FindingList findings={result.findings} onAsk={setPendingAction} />
      )}
      {Dialog && (
        <Dialog findings={pendingAction.findings} onClose={() => setPendingAction(null)} />
      )}
    </section>
  );
}
