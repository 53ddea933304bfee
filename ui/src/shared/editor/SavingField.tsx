import {
  useLayoutEffect,
  useRef,
  type ComponentProps,
  type KeyboardEvent,
  type SyntheticEvent,
} from "react";
import type { SampleView } from "../../api";
import { isComposing } from "../../commands";
import { classes } from "../../components";
import { fieldKey, storedText, useDraft, type TextField } from "./drafts";
import { registerField } from "./focusField";

type Control = HTMLInputElement | HTMLTextAreaElement;

interface SavingFieldProps extends Omit<TextField, "sample"> {
  sample: SampleView;
  label: string;
}

/** The props that make an input or a text area save itself as the label does. */
function useSaving<Element extends Control>({
  sample,
  name,
  run,
  region,
  label,
}: SavingFieldProps) {
  const field = { sample: sample.id, name, run, region };
  const key = fieldKey(field);
  const [draft, { text, status }] = useDraft(field, storedText(sample, field), sample);
  const ref = useRef<Element>(null);

  useLayoutEffect(() => {
    const withdraw = registerField(key, (typedAhead) => {
      const control = ref.current;
      if (!control) return;
      control.focus();
      control.setRangeText(typedAhead, control.value.length, control.value.length, "end");
      if (typedAhead) draft.type(control.value);
    });
    return () => {
      withdraw();
      draft.leave();
    };
  }, [key, draft]);

  return {
    ref,
    value: text ?? "",
    "aria-label": label,
    "aria-invalid": status === "failed",
    onChange: (event: SyntheticEvent<Element>) => draft.type(event.currentTarget.value),
    onFocus: () => draft.enter(),
    onBlur: () => draft.leave(),
    onCompositionStart: () => draft.setComposing(true),
    onCompositionEnd: () => draft.setComposing(false),
    onKeyDown: (event: KeyboardEvent<Element>) => {
      const leaves = event.key === "Escape" || (event.key === "Enter" && name !== "note");
      if (leaves && !isComposing(event)) event.currentTarget.blur();
    },
  };
}

export function SavingInput({
  sample,
  name,
  region,
  label,
  ...input
}: SavingFieldProps & ComponentProps<"input">) {
  return (
    <input
      className="input"
      spellCheck={false}
      {...input}
      {...useSaving<HTMLInputElement>({ sample, name, region, label })}
    />
  );
}

/** A note on the sample, or with `run` on that run's verdict. It grows with its text. */
export function NoteField({
  className,
  ...field
}: Omit<SavingFieldProps, "name"> & { className?: string }) {
  const { ref, ...control } = useSaving<HTMLTextAreaElement>({ ...field, name: "note" });
  useLayoutEffect(() => {
    const area = ref.current;
    if (!area) return;
    area.style.height = "";
    if (control.value)
      area.style.height = `${area.scrollHeight + area.offsetHeight - area.clientHeight}px`;
  }, [ref, control.value]);
  return (
    <textarea
      ref={ref}
      rows={1}
      className={classes("input", "note-field", className)}
      placeholder={field.label}
      {...control}
    />
  );
}
