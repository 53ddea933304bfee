import { useContext, useEffect, useEffectEvent, useState } from "react";
import { call, useTask } from "../api";
import type { ImportRequest } from "../api";
import { Field, FormDialog, PathField, Select, toast } from "../components";
import { common, useText } from "../i18n";
import { closeDialog, importInto, WORKSPACE_EXTENSION } from "../state";
import { OverviewContext } from "../state/overview";
import { ImportSummary, ReadFailure } from "./ImportSummary";
import { SchemePicker } from "./SchemePicker";
import { strings } from "./strings";

type Source = Required<Omit<ImportRequest, "format" | "kind">> & { kind: (typeof KINDS)[number] };

const KINDS = ["", "text", "code", "table", "formula", "chart", "seal"] as const;

function toRequest({ path, labels, scheme, kind, skip_invalid }: Source): ImportRequest {
  return {
    path: path.trim(),
    labels: labels.trim() || undefined,
    scheme: scheme.trim() || undefined,
    kind: kind || undefined,
    skip_invalid,
  };
}

/** Makes a workspace, or extends the open one. Only what has been previewed can be imported. */
export function ImportDialog({ dropped }: { dropped?: string }) {
  const text = useText(strings);
  const words = useText(common);
  const open = useContext(OverviewContext);
  const [source, setSource] = useState<Source>({
    path: dropped ?? "",
    labels: "",
    scheme: "",
    kind: "",
    skip_invalid: false,
  });
  const [chosenWorkspace, setChosenWorkspace] = useState<string | null>(null);
  const preview = useTask((from: Source) => call("preview_import", toRequest(from)));
  const report = preview.variables === source ? preview.data : undefined;
  const workspace = open?.path ?? chosenWorkspace ?? report?.suggested_workspace ?? "";
  const importing = useTask(async () => {
    const { new_samples } = await importInto(workspace.trim(), toRequest(source));
    closeDialog();
    toast(text.imported(new_samples));
  });
  const busy = preview.isPending || importing.isPending;

  const change = (part: Partial<Source>) => {
    const next = { ...source, ...part };
    setSource(next);
    importing.reset();
    return next;
  };
  const changeAndPreview = (part: Partial<Source>) => preview.mutate(change(part));
  const previewDropped = useEffectEvent(() => preview.mutate(source));
  useEffect(() => {
    if (dropped) previewDropped();
  }, [dropped]);

  return (
    <FormDialog
      title={open ? text.titleInto(open.name) : text.title}
      action={report ? text.import : text.preview}
      ready={(report ? workspace : source.path).trim() !== ""}
      busy={busy}
      onSubmit={() => (report ? importing.mutate() : preview.mutate(source))}
      onClose={closeDialog}
    >
      <PathField
        name="source"
        label={text.source}
        hint={open ? text.againHint : text.sourceHint}
        pickers={["folder", "file"]}
        readOnly={busy}
        value={source.path}
        onChange={(path) => change({ path })}
        onPick={(path) => changeAndPreview({ path })}
      />
      {(!report || report.format === "images") && (
        <PathField
          name="labels"
          label={text.labels}
          hint={text.labelsHint}
          placeholder={words.optional}
          pickers={["folder"]}
          readOnly={busy}
          value={source.labels}
          onChange={(labels) => change({ labels })}
        />
      )}
      {report?.format !== "omnidocbench" && (
        <Field label={text.kind} hint={text.kindHint}>
          <Select
            label={text.kind}
            value={source.kind}
            options={KINDS.map((value) => ({ value, label: text.kinds[value || "unsaid"] }))}
            onChange={(kind) => (report ? changeAndPreview : change)({ kind })}
          />
        </Field>
      )}
      {!open && (
        <SchemePicker
          value={source.scheme}
          emptyLabel={text.automatic}
          onChange={(scheme) => change({ scheme })}
        />
      )}
      {report && !open && (
        <PathField
          name="workspace"
          label={text.workspace}
          hint={text.workspaceHint}
          pickers={["new-file"]}
          extensions={[WORKSPACE_EXTENSION]}
          readOnly={busy}
          value={workspace}
          onChange={setChosenWorkspace}
        />
      )}
      <ReadFailure
        error={importing.error ?? preview.error}
        skipping={source.skip_invalid}
        onSkip={(skip_invalid) => changeAndPreview({ skip_invalid })}
      />
      {report && <ImportSummary report={report} again={open !== null} />}
    </FormDialog>
  );
}
