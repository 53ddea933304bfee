import type { CallDefaults } from "../../api";
import type { CallForm, TaskKind } from "./callForm";

/** What each part of the dialog's form is given. */
export interface FieldsProps {
  task: TaskKind;
  form: CallForm;
  defaults: CallDefaults;
  change: (part: Partial<CallForm>) => void;
}

/** The props of an input that edits one of the form's texts. */
export function textProps(
  { form, change }: FieldsProps,
  name: { [Name in keyof CallForm]: string extends CallForm[Name] ? Name : never }[keyof CallForm],
) {
  return {
    name,
    value: form[name],
    onChange: (value: string) => change({ [name]: value }),
  };
}
