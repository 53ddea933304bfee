import { useContext, useEffect, useEffectEvent, useState } from "react";
import { useAsyncAction, write } from "../../api";
import type { SurveyReport } from "../../api";
import { Checkbox, FormDialog, PathField } from "../../components";
import { useText } from "../../i18n";
import { ReadFailure } from "../../shared/import/ReadFailure";
import { SchemePicker } from "../../shared/import/SchemePicker";
import { closeDialog, importInto, toast, WORKSPACE_EXTENSION } from "../../state";
import { OverviewContext } from "../../state/overview";
import { FormatFields } from "./FormatFields";
import { ImportSummary } from "./ImportSummary";
import { OutsideFolders } from "./OutsideFolders";
import { Plan } from "./Plan";
import { PdfFields } from "./ReadingFields";
import { choicesForPath, newSource, toRequest, withRole } from "./source";
import type { Source } from "./source";
import { strings } from "./strings";

/** Makes a workspace, or extends the open one. Only what has been previewed can be imported. */
export function ImportDialog({ dropped }: { dropped?: string }) {
  const text = useText(strings);
  const open = useContext(OverviewContext);
  const [source, setSource] = useState(() => newSource(dropped ?? ""));
  const [chosenWorkspace, setChosenWorkspace] = useState<string | null>(null);
  const [surveyed, setSurveyed] = useState<{ of: Source; found: SurveyReport }>();
  // The plan is quick to make, so it is shown while the preview reads every file.
  const preview = useAsyncAction(async (from: Source) => {
    const found = await write("survey", toRequest(from), { refresh: "none" }).catch(() => null);
    if (found) setSurveyed({ of: from, found });
    return write("preview_import", toRequest(from), { refresh: "none" });
  });
  const survey = surveyed?.of.path === source.path ? surveyed : undefined;
  const plan = survey?.of.format === source.format ? survey.found.plan : [];
  const report = preview.variables === source ? preview.data : undefined;
  const workspace = open?.path ?? chosenWorkspace ?? report?.suggested_workspace ?? "";
  const importing = useAsyncAction(async () => {
    const { new_samples } = await importInto(workspace.trim(), toRequest(source));
    closeDialog();
    toast(text.imported(new_samples));
  });
  const error = importing.error ?? (preview.variables === source ? preview.error : null);
  const busy = preview.isPending || importing.isPending;

  const change = (part: Partial<Source>) => {
    const next = { ...source, ...part };
    setSource(next);
    importing.reset();
    return next;
  };
  const changeAndPreview = (part: Partial<Source>) => preview.run(change(part));
  // A table is not previewed at once, because the user checks its columns first.
  const pick = (part: Partial<Source>) => {
    if (part.format === "table") change(part);
    else changeAndPreview(part);
  };
  const previewDropped = useEffectEvent(() => {
    if (source.format !== "table") preview.run(source);
  });
  useEffect(() => {
    if (dropped) previewDropped();
  }, [dropped]);

  return (
    <FormDialog
      title={open ? text.titleInto(open.name) : text.title}
      action={report ? text.import : text.preview}
      ready={(report ? workspace : source.path).trim() !== ""}
      busy={busy}
      onSubmit={() => (report ? importing.run() : preview.run(source))}
      onClose={closeDialog}
    >
      <PathField
        name="source"
        label={text.source}
        hint={open ? text.againHint : text.sourceHint}
        pickers={["folder", "file"]}
        readOnly={busy}
        value={source.path}
        onChange={(path) => change(choicesForPath(path))}
        onPick={(path) => pick(choicesForPath(path))}
      />
      <FormatFields
        source={source}
        recognised={survey?.of.format === "" ? survey.found.format : undefined}
        again={open !== null}
        busy={busy}
        onType={change}
        onChoose={preview.isIdle ? change : pick}
      />
      {plan.some(({ choices }) => choices.length > 0) && (
        <Plan
          plan={plan}
          busy={busy}
          onChoose={(path, role) => changeAndPreview({ roles: withRole(source.roles, path, role) })}
        />
      )}
      <PdfFields plan={plan} source={source} again={open !== null} onChoose={changeAndPreview} />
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
      {open && !preview.isIdle && (
        <>
          <Checkbox
            name="replace-labels"
            label={text.replaceLabels}
            checked={source.replace_labels}
            onChange={(replace_labels) => changeAndPreview({ replace_labels })}
          />
          <Checkbox
            name="match-names"
            label={text.matchNames}
            checked={source.match_names}
            onChange={(match_names) => changeAndPreview({ match_names })}
          />
        </>
      )}
      <ReadFailure
        error={error}
        skipping={source.skip_invalid}
        onSkip={(skip_invalid) => changeAndPreview({ skip_invalid })}
      />
      {error?.code === "outside_folder" && (
        <OutsideFolders
          source={source}
          onAllow={(allowed_folders) => changeAndPreview({ allowed_folders })}
        />
      )}
      {report && <ImportSummary report={report} again={open !== null} />}
    </FormDialog>
  );
}
