import { useState } from "react";
import { useAsyncAction } from "../../api";
import { ErrorCallout, FormDialog, PathField } from "../../components";
import { useText } from "../../i18n";
import { closeDialog, OPENED_EXTENSIONS, openWorkspace } from "../../state";
import { strings } from "./strings";

export function OpenDialog() {
  const text = useText(strings);
  const [path, setPath] = useState("");
  const opening = useAsyncAction((file: string) => openWorkspace(file).then(closeDialog));
  return (
    <FormDialog
      title={text.open}
      action={text.openAction}
      ready={path.trim() !== ""}
      busy={opening.isPending}
      onSubmit={() => opening.run(path.trim())}
      onClose={closeDialog}
    >
      <PathField
        name="workspace"
        label={text.workspaceFile}
        pickers={["file"]}
        extensions={OPENED_EXTENSIONS}
        value={path}
        onChange={setPath}
        onPick={(picked) => {
          setPath(picked);
          opening.run(picked);
        }}
      />
      <ErrorCallout error={opening.error} />
    </FormDialog>
  );
}
