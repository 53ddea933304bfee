import { Pencil } from "lucide-react";
import { Button, Field, PathField, Select, TextArea, TextField } from "../../components";
import { common, useText } from "../../i18n";
import { strings } from "../../shared/inference/strings";
import { textProps } from "./fields";
import type { FieldsProps } from "./fields";

/**
 * The option for a prompt from a file. It cannot clash with a version's name, which has no line
 * end.
 */
const FROM_FILE = "\n";

/** A prompt that is being edited. It is saved as a new version with its first verdict. */
function EditedPrompt(props: FieldsProps) {
  const text = useText(strings);
  const words = useText(common);
  const { form, change } = props;
  return (
    <>
      <TextArea
        name="promptText"
        rows={10}
        label={text.prompt}
        hint={text.editedPromptHint}
        value={form.ownPrompt?.prompt ?? ""}
        onChange={(prompt) => change({ ownPrompt: { ...form.ownPrompt, prompt } })}
        autoFocus
      />
      <TextField
        {...textProps(props, "promptVersion")}
        label={text.saveAsVersion}
        placeholder={words.optional}
      >
        <Button onClick={() => change({ isEditing: false, ownPrompt: null, promptVersion: "" })}>
          {text.discardPrompt}
        </Button>
      </TextField>
    </>
  );
}

/** The choice of a judge's prompt: a version that the workspace has, a file, or an edited text. */
export function JudgePrompt(props: FieldsProps) {
  const text = useText(strings);
  const words = useText(common);
  const { form, defaults, change } = props;
  const versions = new Set(defaults.judge_prompts.map(({ version }) => version));
  if (form.ownPrompt) versions.add(form.promptVersion);
  const kept = defaults.judge_prompts.find(({ version }) => version === form.promptVersion);
  const shown = form.fromFile ? undefined : (kept?.text ?? form.ownPrompt?.prompt);
  const edit = () => {
    const { text: prompt = "", system } = kept ?? defaults.judge_prompts[0] ?? {};
    const ownPrompt = (!kept && form.ownPrompt) || { prompt, system_prompt: system ?? undefined };
    change({ isEditing: true, fromFile: false, promptVersion: "", ownPrompt });
  };
  if (form.isEditing) return <EditedPrompt {...props} />;
  return (
    <>
      <div className="field-row">
        <Field label={text.prompt}>
          <Select
            label={text.prompt}
            value={form.fromFile ? FROM_FILE : form.promptVersion}
            options={[
              { value: "", label: text.usualPrompt },
              ...[...versions].map((value) => ({ value, label: value })),
              { value: FROM_FILE, label: text.fromFile },
            ]}
            onChange={(value) =>
              change({
                fromFile: value === FROM_FILE,
                promptVersion: value.trim(),
                ownPrompt: value === form.promptVersion ? form.ownPrompt : null,
              })
            }
          />
          <Button icon={Pencil} onClick={edit}>
            {text.editPrompt}
          </Button>
        </Field>
        {form.fromFile && (
          <TextField
            {...textProps(props, "promptVersion")}
            label={text.promptVersion}
            placeholder={words.optional}
          />
        )}
      </div>
      {form.fromFile && (
        <>
          <PathField
            {...textProps(props, "promptFile")}
            label={text.promptFile}
            hint={text.promptFileHint}
            pickers={["file"]}
          />
          <PathField
            {...textProps(props, "systemFile")}
            label={text.systemFile}
            placeholder={words.optional}
            pickers={["file"]}
          />
        </>
      )}
      {shown && (
        <details>
          <summary>{text.readPrompt}</summary>
          <pre className="call-text mono" tabIndex={0}>
            {shown}
          </pre>
        </details>
      )}
    </>
  );
}
