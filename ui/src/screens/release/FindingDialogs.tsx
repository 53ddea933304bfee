import { useState } from "react";
import { useAsyncAction, write } from "../../api";
import type { Finding } from "../../api";
import { Callout, ErrorCallout, FormDialog, PathField, TextField } from "../../components";
import { useLocalised, useText } from "../../i18n";
import { createWorkspaceStore, toast } from "../../state";
import { samplesOf } from "./findings";
import { kindStrings } from "./kindStrings";
import { strings } from "./strings";
import { useTrainingFolder, waive } from "./validation";

interface DialogProps {
  findings: Finding[];
  onClose: () => void;
}

/**
 * The reason is kept when the dialog is closed, so that the user can take another look at the
 * sample.
 */
const useTypedReason = createWorkspaceStore({ reason: "" });

function WaiveDialog({ findings, onClose }: DialogProps) {
  const text = useText(strings);
  const kinds = useText(kindStrings);
  const localised = useLocalised();
  const { reason } = useTypedReason();
  const waiving = useAsyncAction(async () => {
    await waive(findings, reason.trim());
    useTypedReason.setState({ reason: "" });
    onClose();
  });
  const [first] = findings;
  return (
    <FormDialog
      title={text.waiveTitle(findings.length)}
      action={text.waive}
      ready={reason.trim() !== ""}
      busy={waiving.isPending}
      onSubmit={() => waiving.run()}
      onClose={onClose}
    >
      {first && (
        <p className="finding-message">
          <b>{kinds[first.kind].name}</b>
          {findings.length === 1 && <span>{localised(first.message)}</span>}
        </p>
      )}
      <TextField
        name="reason"
        label={text.reason}
        hint={text.reasonHint}
        value={reason}
        onChange={(typed) => useTypedReason.setState({ reason: typed })}
      />
      <ErrorCallout error={waiving.error} />
    </FormDialog>
  );
}

function RelinkDialog({ findings, onClose }: DialogProps) {
  const text = useText(strings);
  const { validate } = useTrainingFolder();
  const [folder, setFolder] = useState(findings.find((it) => it.folder)?.folder ?? "");
  const relinking = useAsyncAction(async () => {
    const { found, still_lost } = await write("relink", { path: folder.trim() });
    if (found === 0) return;
    toast(text.relinked(found, still_lost));
    onClose();
    void validate();
  });
  return (
    <FormDialog
      title={text.actions.relink.title}
      action={text.relink}
      ready={folder.trim() !== ""}
      busy={relinking.isPending}
      onSubmit={() => relinking.run()}
      onClose={onClose}
    >
      <PathField
        name="images"
        label={text.relinkFolder}
        hint={text.relinkHint}
        pickers={["folder"]}
        readOnly={relinking.isPending}
        value={folder}
        onChange={setFolder}
      />
      {relinking.isSuccess && <Callout tone="warn">{text.noneRelinked}</Callout>}
      <ErrorCallout error={relinking.error} />
    </FormDialog>
  );
}

function AcceptDialog({ findings, onClose }: DialogProps) {
  const text = useText(strings);
  const { validate } = useTrainingFolder();
  const samples = samplesOf(findings);
  const accepting = useAsyncAction(async () => {
    await write("accept_images", { samples });
    onClose();
    void validate();
  });
  return (
    <FormDialog
      title={text.acceptTitle(samples.length)}
      action={text.accept}
      busy={accepting.isPending}
      onSubmit={() => accepting.run()}
      onClose={onClose}
    >
      <Callout tone="warn">{text.acceptWarning}</Callout>
      <p className="muted">{text.acceptHint}</p>
      <ErrorCallout error={accepting.error} />
    </FormDialog>
  );
}

export const FINDING_DIALOGS = { waive: WaiveDialog, relink: RelinkDialog, accept: AcceptDialog };
