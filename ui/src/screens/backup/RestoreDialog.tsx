import { useState } from "react";
import { call, flushPendingSaves, useAsyncAction, write } from "../../api";
import { ErrorCallout, FormDialog, PathField } from "../../components";
import { useText } from "../../i18n";
import {
  applySession,
  closeDialog,
  openWorkspace,
  toast,
  toastError,
  useSession,
  WORKSPACE_EXTENSION,
} from "../../state";
import { strings } from "./strings";

/** Reads the session again, because core closes a workspace before it replaces the file. */
async function syncSession(): Promise<void> {
  await applySession({ ...(await call("session", null)), problem: null });
}

export function RestoreDialog({ workspace: named }: { workspace: string }) {
  const text = useText(strings).restore;
  const [workspace, setWorkspace] = useState(named);
  const [backup, setBackup] = useState("");
  const restoring = useAsyncAction(async () => {
    // A failed save is ignored here: a damaged workspace cannot store typing, and must still be
    // replaceable.
    await flushPendingSaves();
    const wasOpen = useSession.getState().workspace;
    const request = { workspace: workspace.trim(), backup: backup.trim() };
    const { path, kept } = await write("restore_backup", request, { refresh: "none" }).catch(
      async (error: unknown) => {
        await syncSession();
        // The dialog is unmounted when its workspace closes, so the error needs a toast.
        if (useSession.getState().workspace !== wasOpen) toastError(error);
        throw error;
      },
    );
    closeDialog();
    toast(kept ? text.kept(kept) : text.done);
    await syncSession();
    await openWorkspace(path).catch(toastError);
  });
  return (
    <FormDialog
      title={text.title}
      action={text.action}
      ready={workspace.trim() !== "" && backup.trim() !== ""}
      busy={restoring.isPending}
      onSubmit={restoring.run}
      onClose={closeDialog}
    >
      <p className="muted">{text.intro}</p>
      <PathField
        name="backup"
        label={text.backup}
        pickers={["file"]}
        extensions={[WORKSPACE_EXTENSION]}
        value={backup}
        onChange={setBackup}
      />
      <PathField
        name="workspace"
        label={text.workspace}
        pickers={["file"]}
        extensions={[WORKSPACE_EXTENSION]}
        value={workspace}
        onChange={setWorkspace}
      />
      <ErrorCallout error={restoring.error} />
    </FormDialog>
  );
}
