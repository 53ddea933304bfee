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
import { useCheck, useIsOutdated, useTraining } from "./check";
import type { CheckResult } from "./check";
import { FINDING_DIALOGS } from "./FindingDialogs";
import { FindingList } from "./FindingList";
import { strings } from "./strings";
import type { Question } from "./useFindingActions";

function Status({ result }: { result: CheckResult }) {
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

export function CheckPanel() {
  const text = useText(strings);
  const { result, running, error } = useCheck();
  const { typed, check } = useTraining();
  const outdated = useIsOutdated();
  const [question, setQuestion] = useState<Question | null>(null);
  useCommands([
    {
      id: "release.check",
      group: text.title,
      title: text.checkTheSet,
      keys: ["c"],
      enabled: !running,
      run: check,
    },
  ]);
  const submit = () => {
    leaveField();
    void check();
  };
  const Dialog = question && FINDING_DIALOGS[question.action];

  return (
    <section aria-label={text.check}>
      <Form className="check-form" onSubmit={submit}>
        <div className="row">
          <h2>{text.check}</h2>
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
          onChange={(typedTrain) => useCheck.setState({ typedTrain })}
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
        <FindingList findings={result.findings} onAsk={setQuestion} />
      )}
      {Dialog && <Dialog findings={question.findings} onClose={() => setQuestion(null)} />}
    </section>
  );
}
