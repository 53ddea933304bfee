import { Field, Segmented, TextArea } from "../../components";
import { useText } from "../../i18n";
import { strings } from "../../shared/inference/strings";
import { attributeLines } from "./callForm";
import { textProps } from "./fields";
import type { FieldsProps } from "./fields";
import { JudgePrompt } from "./JudgePrompt";
import { NumberInput } from "./ParameterFields";

const METHODS = ["", "boxes", "polygons"] as const;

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
