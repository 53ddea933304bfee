// The commands that every screen of a workspace has.

import { useCommands } from "../commands";
import { common, useText } from "../i18n";
import { isServed, signOut } from "../platform";
import { strings as reportStrings } from "../screens/report/strings";
import { refreshFromSource } from "../shared/import/refresh";
import { strings as importStrings } from "../shared/import/strings";
import { showJobs, useCallJobs } from "../shared/inference/jobs";
import { openInferenceDialog } from "../shared/inference/open";
import { strings as callStrings } from "../shared/inference/strings";
import { strings as readingStrings } from "../shared/reading/strings";
import { stepHistory } from "../shared/undo/undo";
import {
  closeWorkspace,
  CURRENT,
  requireSaved,
  showDialog,
  toastError,
  useSession,
} from "../state";
import { strings } from "./strings";

export const close = () => void closeWorkspace().catch(toastError);
export const undo = () => void stepHistory("undo");
export const redo = () => void stepHistory("redo");
export const showGuide = () => showDialog({ kind: "guide" });
export const importMore = () => showDialog({ kind: "import" });
export const refresh = () => void refreshFromSource();
export const backUp = () => showDialog({ kind: "backup" });
export const restore = () =>
  showDialog({ kind: "restore", workspace: useSession.getState().workspace ?? "" });
export const read = () => showDialog({ kind: "reader" });
const draft = () => showDialog({ kind: "draft" });
const addRatings = () => showDialog({ kind: "add-ratings" });
export const addRun = () => showDialog({ kind: "add-run" });
export const leave = () => void requireSaved().then(signOut).catch(toastError);

export function useWorkspaceCommands(): void {
  const text = useText(strings);
  const calls = useText(callStrings);
  const reading = useText(readingStrings);
  const report = useText(reportStrings);
  const importing = useText(importStrings);
  const words = useText(common);
  const hasJobs = useCallJobs(({ jobs }) => jobs.length > 0);
  const group = text.workspace;
  useCommands([
    { id: "undo", group, title: text.undo, keys: ["Mod+z"], run: undo },
    { id: "redo", group, title: text.redo, keys: ["Mod+Shift+z", "Mod+y"], run: redo },
    { id: "guide", group, title: text.guide, keys: ["g"], run: showGuide },
    {
      id: "import",
      group,
      needs: "import",
      title: text.importMore,
      keys: ["Mod+i"],
      run: importMore,
    },
    {
      id: "refresh",
      needs: "refresh_sources",
      group,
      title: importing.refresh,
      keys: ["Mod+u"],
      run: refresh,
    },
    { id: "add-run", group, needs: "add_run", title: text.addRun, run: addRun },
    { id: "add-ratings", group, needs: "add_ratings", title: text.addRatings, run: addRatings },
    { id: "read", group, needs: "read_images", title: `${reading.read}…`, run: read },
    { id: "draft", group, needs: "draft_labels", title: `${reading.draftTitle}…`, run: draft },
    ...(["predict", "judge", "describe", "self_check"] as const).map((task) => ({
      id: task,
      needs: "start_calls" as const,
      group,
      title: `${calls.titles[task]}…`,
      run: () => openInferenceDialog({ task }),
    })),
    { id: "jobs", group, title: calls.jobsTitle, enabled: hasJobs, run: () => showJobs(true) },
    {
      id: "report",
      needs: "report",
      group,
      title: `${report.title}…`,
      run: () => showDialog({ kind: "report", version: CURRENT }),
    },
    { id: "backup", group, needs: "back_up", title: text.backUp, run: backUp },
    { id: "restore", group, enabled: !isServed, title: words.restoreBackup, run: restore },
    { id: "close", group, enabled: !isServed, title: text.closeWorkspace, run: close },
    { id: "sign-out", group, enabled: isServed, title: text.signOut, run: leave },
  ]);
}
