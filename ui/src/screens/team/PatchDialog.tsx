import { useState } from "react";
import { useAsyncAction, useOperation, write } from "../../api";
import { ErrorCallout, Field, FormDialog, PathField, Select, useOverwrite } from "../../components";
import { common, useLocalised, useText } from "../../i18n";
import { closeDialog, requireSaved, toast, WORKSPACE_EXTENSION } from "../../state";
import { strings } from "./strings";

export function PatchDialog() {
  const text = useText(strings).patch;
  const words = useText(common);
  const localised = useLocalised();
  const [path, setPath] = useState("");
  const [author, setAuthor] = useState("");
  const [since, setSince] = useState("");
  const annotators = useOperation("team", null).data?.annotators ?? [];
  const people = annotators.filter(({ edits }) => edits > 0);
  const { overwrite, offer } = useOverwrite(path.trim(), text.overwrite);
  const writing = useAsyncAction(async () => {
    await requireSaved();
    const {
      edits,
      samples,
      notices = [],
    } = await write(
      "write_patch",
      {
        path: path.trim(),
        author: author || undefined,
        since: since.trim() || undefined,
        overwrite,
      },
      { refresh: "none" },
    );
    closeDialog();
    const cut = notices.map(
      ({ message, examples }) => `${localised(message)}: ${[...new Set(examples)].join(", ")}`,
    );
    toast([text.done(edits, samples, path.trim()), ...cut].join(" "));
  });
  return (
    <FormDialog
      title={text.title}
      action={text.action}
      ready={path.trim() !== ""}
      busy={writing.isPending}
      onSubmit={writing.run}
      onClose={closeDialog}
    >
      <PathField
        name="path"
        label={text.file}
        hint={text.hint}
        pickers={["new-file"]}
        value={path}
        onChange={setPath}
      />
      <Field label={text.author}>
        <Select
          label={text.author}
          value={author}
          options={[
            { value: "", label: text.everyone },
            ...people.map(({ name }) => ({ value: name, label: name })),
          ]}
          onChange={setAuthor}
        />
      </Field>
      <PathField
        name="since"
        label={text.since}
        hint={text.sinceHint}
        placeholder={words.optional}
        pickers={["file"]}
        extensions={[WORKSPACE_EXTENSION]}
        value={since}
        onChange={setSince}
      />
      <ErrorCallout error={writing.error} />
      {offer(writing.error)}
    </FormDialog>
  );
}
