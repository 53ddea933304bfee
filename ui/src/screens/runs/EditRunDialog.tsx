import { useState } from "react";
import { useAsyncAction, write } from "../../api";
import type { RunInfo } from "../../api";
import { ErrorCallout, FormDialog, TextField } from "../../components";
import { common, useText } from "../../i18n";
import { renameRunInQueries } from "../../state";
import { strings } from "./strings";

const ifChanged = (typed: string, before: string) =>
  typed.trim() === before ? undefined : typed.trim();

export function EditRunDialog({ run, onClose }: { run: RunInfo; onClose: () => void }) {
  const text = useText(strings);
  const words = useText(common);
  const judge = run.judges.find((candidate) => candidate.primary);
  const savedReasoning = judge?.judge.reasoning ?? "";
  const [name, setName] = useState(run.name);
  const [group, setGroup] = useState(run.prompt_group);
  const [reasoning, setReasoning] = useState(savedReasoning);
  const saving = useAsyncAction(async () => {
    await write("change_run", {
      run: run.name,
      name: ifChanged(name, run.name),
      prompt_group: ifChanged(group, run.prompt_group),
      reasoning: ifChanged(reasoning, savedReasoning),
    });
    renameRunInQueries(run.name, name.trim());
    onClose();
  });
  return (
    <FormDialog
      title={text.edit(run.name)}
      action={text.save}
      ready={name.trim() !== "" && group.trim() !== ""}
      busy={saving.isPending}
      onSubmit={() => saving.run()}
      onClose={onClose}
    >
      <TextField name="name" label={words.name} value={name} onChange={setName} />
      <TextField name="group" label={text.promptGroup} value={group} onChange={setGroup} />
      {judge && !judge.built_in && (
        <TextField
          name="reasoning"
          label={text.reasoning}
          placeholder={words.none}
          value={reasoning}
          onChange={setReasoning}
        />
      )}
      <ErrorCallout error={saving.error} />
    </FormDialog>
  );
}
