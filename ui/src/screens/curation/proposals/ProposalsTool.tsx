import { FileInput } from "lucide-react";
import { useAsyncAction, write } from "../../../api";
import type { ProposeReport } from "../../../api";
import { Button, Figures, Form, Notices, PathField, TextField } from "../../../components";
import { useText } from "../../../i18n";
import { ReadFailure } from "../../../shared/import/ReadFailure";
import { focusTool } from "../../../shared/tools/focusTool";
import { toast } from "../../../state";
import { QueuePreview } from "../QueuePreview";
import { announceFailure, isShown, useForm } from "../state";
import { strings as curationStrings } from "../strings";
import { useApplyKey } from "../useApplyKey";
import { strings } from "./strings";

function Report({ report: { source, matched, proposed, notices } }: { report: ProposeReport }) {
  const text = useText(strings);
  return (
    <div className="stack tool-report" role="status">
      <h3>{text.done(proposed, source)}</h3>
      <Figures
        figures={[
          [text.matched, matched],
          [text.proposed, proposed],
          [text.known, matched - proposed],
        ]}
      />
      <Notices notices={notices} />
    </div>
  );
}

export function ProposalsTool() {
  const text = useText(strings);
  const { title: group } = useText(curationStrings);
  const [form, change] = useForm("propose");
  const path = form.path.trim();
  const proposing = useAsyncAction(async () => {
    focusTool();
    change({ report: null });
    const source = form.source.trim() || undefined;
    const request = { path, source, skip_invalid: form.skipInvalid };
    const report = await write("propose", request).catch((error: unknown) =>
      announceFailure("proposals", error),
    );
    change({ report });
    if (!isShown("proposals")) toast(text.done(report.proposed, report.source));
  });
  const ready = path !== "" && !proposing.isPending;
  const run = () => proposing.run();
  useApplyKey(group, text.takeIn, ready, run);
  // The consent to skip broken lines is for one file, and does not carry over to another.
  const changePath = (path: string) => {
    proposing.reset();
    change({ path, skipInvalid: false, report: null });
  };

  return (
    <div className="tool-columns">
      <Form className="tool-part" onSubmit={run}>
        <h2>{text.revised}</h2>
        <p className="tool-intro">{text.intro}</p>
        <PathField
          data-first
          name="path"
          label={text.path}
          hint={text.pathHint}
          pickers={["folder", "file"]}
          readOnly={proposing.isPending}
          value={form.path}
          onChange={changePath}
        />
        <TextField
          name="source"
          label={text.source}
          placeholder={text.sourceDefault}
          value={form.source}
          onChange={(source) => change({ source })}
        />
        <ReadFailure
          error={proposing.error}
          skipping={form.skipInvalid}
          onSkip={(skipInvalid) => change({ skipInvalid })}
        />
        <div className="row">
          <Button type="submit" icon={FileInput} disabled={!ready}>
            {text.takeIn}
          </Button>
        </div>
        {form.report && <Report report={form.report} />}
      </Form>
      <section className="tool-part">
        <h2>{text.waiting}</h2>
        <QueuePreview queue="proposals" action={text.review} summary={text.count} />
      </section>
    </div>
  );
}
