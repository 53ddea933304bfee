import { useState } from "react";
import { write } from "../../api";
import type { Localised } from "../../api";
import { FormDialog } from "../../components";
import { useLocalised, useText } from "../../i18n";
import { closeDialog, toastError } from "../../state";
import { strings } from "./strings";
import { announce } from "./undo";

/** Asks before undoing an import or a job, so that a held key cannot undo one by accident. */
export function UndoDialog({ what }: { what: Localised }) {
  const text = useText(strings);
  const localised = useLocalised();
  const [busy, setBusy] = useState(false);
  const undo = async () => {
    setBusy(true);
    const undone = await write("undo", null).catch(toastError);
    closeDialog();
    if (undone) announce("undo", undone);
  };
  return (
    <FormDialog
      title={text.askTitle}
      action={text.undo.title}
      busy={busy}
      onSubmit={undo}
      onClose={closeDialog}
    >
      <p>{text.ask(localised(what))}</p>
      <p className="muted">{text.askHint}</p>
    </FormDialog>
  );
}
