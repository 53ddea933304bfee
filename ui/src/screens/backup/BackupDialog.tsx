import { useState } from "react";
import { useAsyncAction, write } from "../../api";
import { ErrorCallout, FormDialog, PathField } from "../../components";
import { useText } from "../../i18n";
import { closeDialog, requireSaved, toast, WORKSPACE_EXTENSION } from "../../state";
import { strings } from "./strings";

export function BackupDialog() {
  const text = useText(strings);
  const [destination, setDestination] = useState("");
  const copying = useAsyncAction(async () => {
    await requireSaved();
    const { path } = await write("back_up", destination.trim() || null, { refresh: "none" });
    closeDialog();
    toast(text.done(path));
  });
  return (
    <FormDialog
      title={text.title}
      action={text.action}
      busy={copying.isPending}
      onSubmit={copying.run}
      onClose={closeDialog}
    >
      <p className="muted">{text.intro}</p>
      <PathField
        name="destination"
        label={text.destination}
        hint={text.hint}
        placeholder={text.besideWorkspace}
        pickers={["folder", "new-file"]}
        extensions={[WORKSPACE_EXTENSION]}
        value={destination}
        onChange={setDestination}
      />
      <ErrorCallout error={copying.error} />
    </FormDialog>
  );
}
