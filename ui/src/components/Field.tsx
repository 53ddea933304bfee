import { useId } from "react";
import type { ComponentProps, ReactNode } from "react";
import { isComposing } from "../commands/keys";

interface FieldProps {
  label: string;
  hint?: ReactNode;
  htmlFor?: string;
  children: ReactNode;
}

export function Field({ label, hint, htmlFor, children }: FieldProps) {
  return (
    <div className="field">
      <label htmlFor={htmlFor}>{label}</label>
      <div className="row">{children}</div>
      {hint && <p className="field-hint">{hint}</p>}
    </div>
  );
}

export interface TextFieldProps extends Omit<ComponentProps<"input">, "onChange"> {
  label: string;
  hint?: ReactNode;
  value: string;
  onChange: (value: string) => void;
}

/** `children` go beside the input. */
export function TextField({ label, hint, onChange, children, ...input }: TextFieldProps) {
  const id = useId();
  return (
    <Field label={label} hint={hint} htmlFor={id}>
      <input
        id={id}
        className="input"
        spellCheck={false}
        autoComplete="off"
        onChange={(event) => onChange(event.target.value)}
        {...input}
      />
      {children}
    </Field>
  );
}

type TextAreaProps = Omit<ComponentProps<"textarea">, "onChange"> &
  Pick<TextFieldProps, "label" | "hint" | "onChange">;

export function TextArea({ label, hint, onChange, ...area }: TextAreaProps) {
  const id = useId();
  return (
    <Field label={label} hint={hint} htmlFor={id}>
      <textarea
        id={id}
        className="input"
        spellCheck={false}
        onChange={(event) => onChange(event.target.value)}
        {...area}
      />
    </Field>
  );
}

interface CheckboxProps extends Omit<ComponentProps<"input">, "onChange"> {
  label: ReactNode;
  onChange: (checked: boolean) => void;
}

export function Checkbox({ label, onChange, ...input }: CheckboxProps) {
  return (
    <label className="checkbox">
      <input type="checkbox" onChange={(event) => onChange(event.target.checked)} {...input} />
      {label}
    </label>
  );
}

/** A form that Enter submits, unless that Enter picks an input method's candidate. */
export function Form({
  onSubmit,
  className = "stack",
  ...rest
}: Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit: () => unknown }) {
  return (
    <form
      className={className}
      onKeyDown={(event) => event.key === "Enter" && isComposing(event) && event.preventDefault()}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
      {...rest}
    />
  );
}
