import { write } from "../../api";
import type { ImportReport } from "../../api";
import { currentText } from "../../i18n";
import { requireSaved, showDialog, toast, toastError, useNavigation } from "../../state";
import { requery } from "../queue/openQueue";
import { strings } from "./strings";

let isRefreshing = false;

/** Imports the workspace's sources again as they were last imported, and says what changed. */
export async function refreshFromSource(): Promise<void> {
  if (isRefreshing) return;
  isRefreshing = true;
  try {
    await requireSaved();
    announce(await write("refresh_sources", null));
  } catch (error) {
    toastError(error);
  } finally {
    isRefreshing = false;
  }
}

function announce(reports: ImportReport[]): void {
  const text = currentText(strings);
  const total = (key: "changes" | "new_samples" | "removed_samples") =>
    reports.reduce((sum, report) => sum + report[key], 0);
  const notices = reports.flatMap((report) => report.notices);
  const show = () => showDialog({ kind: "notices", title: text.refresh, notices });
  const action = notices.length > 0 ? { label: text.details, run: show } : undefined;
  if (total("changes") === 0) return void toast(text.upToDate, { action });
  requery(useNavigation.getState().reviewQuery);
  toast(text.refreshed(total("changes"), total("new_samples"), total("removed_samples")), {
    action,
  });
}
