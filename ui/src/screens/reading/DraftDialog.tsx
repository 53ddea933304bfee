import { useState } from "react";
import { useAsyncAction } from "../../api";
import { ErrorCallout, Field, FormDialog, Select } from "../../components";
import { useText } from "../../i18n";
import { startDrafting, useReadingJob } from "../../shared/reading/jobs";
import { strings } from "../../shared/reading/strings";
import { closeDialog, requireSaved, useOverview } from "../../state";
import { useModels } from "./useModels";

/** In place of a run's name, which is never empty. */
const READER = "";

export function DraftDialog() {
  const text = useText(strings);
  const { runs, counts } = useOverview();
  const names = runs.filter(({ hidden }) => !hidden).map(({ name }) => name);
  const [source, setSource] = useState(names[0] ?? READER);
  const models = useModels();
  const isReading = useReadingJob() !== undefined;
  const read = models.status?.counts;
  const needsModels = source === READER && (!read || read.read < read.images);
  const mustFetch = needsModels && models.mustFetch;
  const starting = useAsyncAction(async () => {
    await requireSaved();
    if (needsModels) await models.save();
    startDrafting(source === READER ? null : source, mustFetch);
    closeDialog();
  });
  const isBlocked = needsModels && (isReading || !models.isReady);
  return (
    <FormDialog
      title={text.draftTitle}
      action={mustFetch ? text.fetchAndDraft : text.draft}
      ready={counts.unlabelled > 0 && !isBlocked}
      focusAction={!models.isChoosingFolder}
      busy={starting.isPending}
      onSubmit={starting.run}
      onClose={closeDialog}
    >
      <p>{text.draftIntro(counts.unlabelled)}</p>
      {names.length > 0 && (
        <Field label={text.source}>
          <Select
            label={text.source}
            value={source}
            options={[
              ...names.map((name) => ({ value: name, label: name })),
              { value: READER, label: text.reader },
            ]}
            onChange={setSource}
          />
        </Field>
      )}
      {needsModels && models.fields}
      <ErrorCallout error={starting.error} />
    </FormDialog>
  );
}
