import { Checkbox, Field, Segmented, TextArea, TextField } from "../../components";
import { useText } from "../../i18n";
import { strings } from "../../shared/inference/strings";
import { extraIn, isSelfCheck, numberIn } from "./callForm";
import type { NumberField } from "./callForm";
import { textProps } from "./fields";
import type { FieldsProps } from "./fields";

const FORMATS = ["text", "json_object", "json_schema"] as const;

export function NumberInput({
  form,
  change,
  field,
  usual: defaultValue,
}: FieldsProps & { field: NumberField; usual?: number }) {
  const text = useText(strings);
  return (
    <TextField
      name={field}
      label={text.numbers[field]}
      inputMode="decimal"
      placeholder={defaultValue?.toString()}
      aria-invalid={numberIn(form, field) === null}
      value={form.numbers[field] ?? ""}
      onChange={(typed) => change({ numbers: { ...form.numbers, [field]: typed } })}
    />
  );
}

/**
 * The advanced parameters, folded away. The summary lists those that are set, so that nothing is
 * sent unseen.
 */
export function ParameterFields(props: FieldsProps) {
  const text = useText(strings);
  const { task, form, defaults, change } = props;
  const usesServer = task !== "predict" || form.engine === "server";
  const sendsImage = usesServer && task !== "judge";
  const isStaged = task === "predict" && form.twoStage !== "";
  const canPutImageFirst = sendsImage && !isStaged && !isSelfCheck(task);
  const defaultValue: Partial<Record<NumberField, number>> = {
    temperature: 0,
    ...(isStaged ? { top_p: 0.01, top_k: 1, repetition_penalty: 1 } : { max_tokens: 4096 }),
    ...defaults.pace,
  };
  const fields: NumberField[] = [
    ...(usesServer
      ? (["temperature", "max_tokens", "top_p", "top_k", "repetition_penalty"] as const)
      : []),
    ...(sendsImage ? (["max_pixels"] as const) : []),
    "workers",
    "attempts",
    "timeout_seconds",
  ];
  const set = [
    ...fields
      .filter(
        (field) => ![undefined, defaultValue[field]].includes(numberIn(form, field) as number),
      )
      .map((field) => `${text.numbers[field]} ${form.numbers[field]}`),
    ...(usesServer ? [form.reasoningEffort, form.extra, form.headers] : []),
    task !== "predict" && form.replyFormat !== "text" && text.formats[form.replyFormat],
    canPutImageFirst && form.imageFirst && text.imageFirst,
  ];
  return (
    <details className="call-parameters">
      <summary className="truncate">
        {text.parameters} <span className="muted">{set.filter(Boolean).join(" · ")}</span>
      </summary>
      <div className="stack">
        <div className="call-numbers">
          {fields.map((field) => (
            <NumberInput key={field} {...props} field={field} usual={defaultValue[field]} />
          ))}
          {usesServer && (
            <TextField {...textProps(props, "reasoningEffort")} label="reasoning_effort" />
          )}
          {task === "judge" && (
            <TextField
              {...textProps(props, "reasoning")}
              label={text.reasoning}
              title={text.reasoningHint}
            />
          )}
        </div>
        {usesServer && (
          <TextField
            {...textProps(props, "extra")}
            label={text.extra}
            placeholder='{"seed": 1}'
            aria-invalid={extraIn(form) === null}
            hint={text.extraHint}
          />
        )}
        {usesServer && (
          <TextArea
            {...textProps(props, "headers")}
            label={text.headers}
            rows={2}
            placeholder="api-key: {key}"
            hint={text.headersHint}
          />
        )}
        {task !== "predict" && (
          <Field label={text.format}>
            <Segmented
              label={text.format}
              value={form.replyFormat}
              options={FORMATS.map((value) => ({ value, label: text.formats[value] }))}
              onChange={(replyFormat) => change({ replyFormat })}
            />
          </Field>
        )}
        {canPutImageFirst && (
          <Checkbox
            label={text.imageFirst}
            checked={form.imageFirst}
            onChange={(imageFirst) => change({ imageFirst })}
          />
        )}
      </div>
    </details>
  );
}
