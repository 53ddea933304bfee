import { useEffect, useId, useRef } from "react";
import type { ReactNode } from "react";
import { common, useText } from "../i18n";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Form } from "./Field";
import { JobProgress } from "./JobProgress";

interface FormDialogProps {
  title: string;
  /** The submit button's text. */
  action: string;
  ready?: boolean;
  /** Keeps the dialog open while the action runs, so that its outcome is seen. */
  busy?: boolean;
  /** Gives the submit button the focus once it is ready, for a form that needs no input. */
  focusAction?: boolean;
  onSubmit: () => unknown;
  onClose: () => void;
  children: ReactNode;
}

export function FormDialog({
  title,
  action,
  ready = true,
  busy,
  focusAction,
  onSubmit,
  onClose,
  children,
}: FormDialogProps) {
  const text = useText(common);
  const form = useId();
  const submit = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (focusAction && ready) submit.current?.focus();
  }, [focusAction, ready]);
  const footer = (
    <>
      {busy && <JobProgress />}
      <span className="spacer" />
      <Button disabled={busy} onClick={onClose}>
        {text.cancel}
      </Button>
      <Button ref={submit} type="submit" form={form} variant="primary" disabled={!ready || busy}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog
      title={title}
      footer={footer}
      onClose={() => {
        if (!busy) onClose();
      }}
    >
      <Form id={form} onSubmit={onSubmit}>
        {children}
      </Form>
    </Dialog>
  );
}
