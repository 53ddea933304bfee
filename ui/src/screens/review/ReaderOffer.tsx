import { PenLine, ScanText } from "lucide-react";
import { useOperation } from "../../api";
import { Button } from "../../components";
import { useText } from "../../i18n";
import { useReadingJob } from "../../shared/reading/jobs";
import { strings } from "../../shared/reading/strings";
import { showDialog, useOverview } from "../../state";

/** The reader's next step for a set that is mostly unlabelled, or mostly unread. */
export function ReaderOffer() {
  const text = useText(strings);
  const { unlabelled, total } = useOverview().counts;
  const counts = useOperation("reader_status", null).data?.counts;
  const isReading = useReadingJob() !== undefined;
  if (!counts || isReading) return null;
  const unread = counts.images - counts.read;
  const offersDrafts = 2 * unlabelled > total;
  if (!offersDrafts && 2 * unread <= counts.images) return null;
  return (
    <Button
      small
      icon={offersDrafts ? PenLine : ScanText}
      variant={offersDrafts ? "primary" : undefined}
      title={offersDrafts ? text.offerDrafts(unlabelled) : text.offerReading(unread)}
      onClick={() => showDialog({ kind: offersDrafts ? "draft" : "reader" })}
    >
      {offersDrafts ? text.draftTitle : text.read}…
    </Button>
  );
}
