import { useState } from "react";
import { useAsyncAction, write } from "../../api";
import { Button, Dialog, FormDialog, Notices, PathField, TextField } from "../../components";
import { common, useText } from "../../i18n";
import { ReadFailure } from "../../shared/import/ReadFailure";
import { RunReports } from "../../shared/import/RunReports";
import { closeDialog, useIsDocumentScheme } from "../../state";
import { strings } from "./strings";

export function AddRunDialog() {
  const text = useText(strings);
  const words = useText(common);
  const documents = useIsDocumentScheme();
  const [form, setForm] = useState({
    name: "",
    predictions: "",
    judge: "",
    group: "",
    reasoning: "",
  });
  const [skipInvalid, setSkipInvalid] = useState(false);
  const field = (name: keyof typeof form) => ({
    name,
    value: form[name],
    onChange: (value: string) => setForm((before) => ({ ...before, [name]: value })),
  });
  const name = form.name.trim();
  const predictions = form.predictions.trim();
  const judge = form.judge.trim() || undefined;
  const adding = useAsyncAction(() =>
    write("add_run", {
      name,
      predictions,
      judge,
      prompt_group: form.group.trim() || undefined,
      reasoning: (judge && form.reasoning.trim()) || undefined,
      skip_invalid: skipInvalid,
    }),
  );

  if (adding.data) {
    const footer = (
      <Button variant="primary" onClick={closeDialog}>
        {words.close}
      </Button>
    );
    return (
      <Dialog title={name ? text.added(name) : text.addedAll} footer={footer} onClose={closeDialog}>
        <div className="stack">
          <RunReports runs={adding.data.runs} />
          <Notices notices={adding.data.notices} />
        </div>
      </Dialog>
    );
  }
  return (
    <FormDialog
      title={text.addRun}
      action={words.add}
      ready={predictions !== ""}
      busy={adding.isPending}
      onSubmit={() => adding.run()}
      onClose={closeDialog}
    >
      <TextField
        label={words.name}
        hint={text.nameHint}
        placeholder={text.fromFiles}
        {...field("name")}
      />
      <PathField
        label={text.predictions}
        hint={documents ? text.pagesHint : text.predictionsHint}
        pickers={["folder", "file"]}
        {...field("predictions")}
      />
      {!documents && (
        <PathField
          label={text.judgeFile}
          placeholder={words.optional}
          pickers={["file"]}
          {...field("judge")}
        />
      )}
      <div className="field-row">
        <TextField label={text.promptGroup} placeholder={text.fromFiles} {...field("group")} />
        {!documents && (
          <TextField
            label={text.reasoning}
            placeholder={words.none}
            disabled={!judge}
            {...field("reasoning")}
          />
        )}
      </div>
      <ReadFailure error={adding.error} skipping={skipInvalid} onSkip={setSkipInvalid} />
    </FormDialog>
  );
}
