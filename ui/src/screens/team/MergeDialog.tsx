import { useState } from "react";
import { useAsyncAction, write, type MergeReport } from "../../api";
import { Callout, ErrorCallout, Figures, FormDialog, Notices, PathField } from "../../components";
import { formatCount, useText } from "../../i18n";
import { closeDialog, openReview, requireSaved, showScreen, toast } from "../../state";
import { strings } from "./strings";

function Preview({ report }: { report: MergeReport }) {
  const text = useText(strings).merge;
  const { batches, edits, authors, samples, new_samples, new_runs, conflicts, notices } = report;
  return (
    <>
      {batches === 0 ? (
        <Callout tone="neutral">{text.nothingNew}</Callout>
      ) : (
        <Figures
          figures={[
            [text.edits, edits],
            [text.changed, samples],
            [text.newSamples, new_samples],
            [text.conflicts, conflicts],
          ]}
        />
      )}
      {authors.length > 0 && (
        <p>{text.by(authors.map((it) => `${it.name} (${formatCount(it.edits)})`).join(" · "))}</p>
      )}
      {new_runs.length > 0 && <p>{text.newRuns(new_runs.join(" · "))}</p>}
      <Notices notices={notices} />
    </>
  );
}

export function MergeDialog() {
  const words = useText(strings);
  const text = words.merge;
  const [typed, setTyped] = useState("");
  const path = typed.trim();
  const previewing = useAsyncAction(async (path: string) => {
    await requireSaved();
    return write("preview_merge", { path }, { refresh: "none" });
  });
  const isPreviewed = previewing.variables === path;
  const preview = isPreviewed ? previewing.data : undefined;
  const merging = useAsyncAction(async () => {
    const { edits, conflicts } = await write("merge", { path });
    closeDialog();
    showScreen("team");
    const action = { label: words.settle, run: () => openReview({ queue: "conflicts" }) };
    toast(text.done(edits), conflicts > 0 ? { action } : {});
  });
  const busy = previewing.isPending || merging.isPending;
  return (
    <FormDialog
      title={text.title}
      action={preview ? text.action : words.preview}
      ready={path !== "" && preview?.batches !== 0}
      busy={busy}
      onSubmit={() => (preview ? merging.run() : previewing.run(path))}
      onClose={closeDialog}
    >
      <PathField
        name="path"
        label={text.file}
        hint={text.hint}
        pickers={["file"]}
        readOnly={busy}
        value={typed}
        onChange={setTyped}
        onPick={(picked) => {
          setTyped(picked);
          previewing.run(picked);
        }}
      />
      {preview && <Preview report={preview} />}
      {isPreviewed && <ErrorCallout error={previewing.error ?? merging.error} />}
    </FormDialog>
  );
}
