// Starting the reader's jobs. They run while reviewing goes on, and a toast says how they ended.

import { poll, toCallError, useRunningJobs, write, type Notice } from "../../api";
import { currentText } from "../../i18n";
import { openReview, showDialog, toast, toastError, useNavigation } from "../../state";
import { strings } from "./strings";

/** The reader's running job, if it has one. */
export const useReadingJob = () => useRunningJobs().find(({ kind }) => kind === "reading");

async function inBackground(needsModels: boolean, work: () => Promise<void>): Promise<void> {
  try {
    if (needsModels) await write("fetch_models", null);
    const ended = work();
    void poll().catch(() => undefined);
    await ended;
  } catch (error) {
    const { code } = toCallError(error);
    if (code === "no_models") showDialog({ kind: "reader", problem: error });
    else if (code !== "cancelled") toastError(error);
  }
}

/** The toast's button: the notices if there are any, and otherwise the next step. */
function actionFor(title: string, notices: Notice[], next: { label: string; run: () => void }) {
  const { details } = currentText(strings);
  const showNotices = () => showDialog({ kind: "notices", title, notices });
  return notices.length > 0 ? { label: details, run: showNotices } : next;
}

export function startReading(needsModels: boolean): void {
  void inBackground(needsModels, async () => {
    const { read, failed, notices } = await write("read_images", null);
    const text = currentText(strings);
    const review = { label: text.reviewSuspects, run: () => openReview({ queue: "suspects" }) };
    toast(text.doneReading(read, failed), { action: actionFor(text.read, notices, review) });
  });
}

/** `run` is null for the built-in reader. */
export function startDrafting(run: string | null, needsModels: boolean): void {
  const { screen, reviewQuery, reviewSample } = useNavigation.getState();
  void inBackground(needsModels, async () => {
    const { drafted, left, notices } = await write("draft_labels", { run, filter: {} });
    const text = currentText(strings);
    const review = { label: text.reviewDrafts, run: () => openReview({ queue: "drafts" }) };
    const now = useNavigation.getState();
    // Someone who has gone on to other work meanwhile is not taken away from it.
    const hasWaited =
      now.screen === screen &&
      now.reviewQuery === reviewQuery &&
      now.reviewSample === reviewSample &&
      !document.activeElement?.matches("input, textarea, [contenteditable]");
    if (drafted > 0 && hasWaited) review.run();
    const needsAction = notices.length > 0 || (drafted > 0 && !hasWaited);
    const action = needsAction ? actionFor(text.draftTitle, notices, review) : undefined;
    toast(text.doneDrafting(drafted, left), { action });
  });
}
