import { Field, PathField, Segmented, Select, TextArea, TextField } from "../../components";
import { common, useText } from "../../i18n";
import { strings } from "../../shared/inference/strings";
import { attributeLines } from "./callForm";
import { textProps } from "./fields";
import type { FieldsProps } from "./fields";
import { NumberInput } from "./ParameterFields";

/**
 * The option for a prompt from a file. It cannot clash with a version's name, which has no line
 * end.
 */
const FROM_FILE = "\n";
const METHODS = ["", "boxes", "polygons"] as const;

function JudgePrompt(props: FieldsProps) {
  const text = useText(strings);
  const words = useText(common);
  const { form, defaults, change } = props;
  const versions = new Set(defaults.judge_prompts.map(({ version }) => version));
  if (form.ownPrompt) versions.add(form.promptVersion);
  const kept = defaults.judge_prompts.find(({ version }) => version === form.promptVersion);
  const shown = form.fromFile ? undefined : (kept?.text ?? form.ownPrompt?.prompt);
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

/** The fields for the prompt. */
export function PromptFields(props: FieldsProps) {
  const text = useText(strings);
  const { task, form, defaults, change } = props;
  if (task === "judge") return <JudgePrompt {...props} />;
  if (task === "self_check") return null;
  if (task === "measure") {
    return (
      <div className="field-row">
        <NumberInput {...props} field="count" usual={defaults.measure.count} />
        <NumberInput {...props} field="seed" usual={defaults.measure.seed} />
      </div>
    );
  }
  if (task === "describe") {
    return (
      <TextArea
        {...textProps(props, "attributes")}
        rows={3}
        label={text.attributes}
        placeholder={attributeLines(defaults.attributes)}
        hint={text.attributesHint}
      />
    );
  }
  if (form.engine !== "server") return null;
  return (
    <>
      <Field label={text.method} hint={form.twoStage ? text.twoStageHint : undefined}>
        <Segmented
          label={text.method}
          value={form.twoStage}
          options={METHODS.map((value) => ({ value, label: text.methods[value || "usual"] }))}
          onChange={(twoStage) => change({ twoStage })}
        />
      </Field>
      {!form.twoStage && (
        <TextArea
          {...textProps(props, "prompt")}
          rows={2}
          label={text.prompt}
          placeholder={text.promptDefault(defaults.prompt)}
        />
      )}
    </>
  );
}
