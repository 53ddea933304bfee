import { useAsyncAction } from "../../api";
import { ErrorCallout, FormDialog } from "../../components";
import { useText } from "../../i18n";
import { startReading, useReadingJob } from "../../shared/reading/jobs";
import { strings } from "../../shared/reading/strings";
import { closeDialog } from "../../state";
import { useModels } from "./useModels";

export function ReaderDialog({ problem }: { problem?: unknown }) {
  const text = useText(strings);
  const models = useModels(problem);
  const isReading = useReadingJob() !== undefined;
  const starting = useAsyncAction(async () => {
    await models.save();
    startReading(models.mustFetch);
    closeDialog();
  });
  const counts = models.status?.counts;
  return (
    <FormDialog
      title={text.reader}
      action={models.mustFetch ? text.fetchAndRead : text.read}
      ready={models.isReady && !isReading}
      focusAction={!models.isChoosingFolder}
      busy={starting.isPending}
      onSubmit={starting.run}
      onClose={closeDialog}
    >
      <p>{text.intro}</p>
      {counts && <p role="status">{text.counts(counts.read, counts.images)}</p>}
      {models.fields}
      <ErrorCallout error={starting.error} />
    </FormDialog>
  );
}
