import { BackupDialog } from "../screens/backup/BackupDialog";
import { RestoreDialog } from "../screens/backup/RestoreDialog";
import { GuideDialog } from "../screens/guide/GuideDialog";
import { ImportDialog } from "../screens/import/ImportDialog";
import { CallDialog } from "../screens/inference/CallDialog";
import { AddRatingsDialog } from "../screens/judges/AddRatingsDialog";
import { DraftDialog } from "../screens/reading/DraftDialog";
import { NoticesDialog } from "../screens/reading/NoticesDialog";
import { ReaderDialog } from "../screens/reading/ReaderDialog";
import { ReportDialog } from "../screens/report/ReportDialog";
import { AddRunDialog } from "../screens/runs/AddRunDialog";
import { SettingsDialog } from "../screens/settings/SettingsDialog";
import { OpenDialog } from "../screens/start/OpenDialog";
import { MergeDialog } from "../screens/team/MergeDialog";
import { PatchDialog } from "../screens/team/PatchDialog";
import { SharesDialog } from "../screens/team/SharesDialog";
import { UndoDialog } from "../shared/undo/UndoDialog";
import { useDialog } from "../state/dialogs";
import { Palette } from "./Palette";
import { ShortcutsDialog } from "./ShortcutsDialog";

export function Dialogs() {
  const dialog = useDialog((state) => state.dialog);
  switch (dialog?.kind) {
    case "palette":
      return <Palette />;
    case "shortcuts":
      return <ShortcutsDialog />;
    case "settings":
      return <SettingsDialog />;
    case "guide":
      return <GuideDialog />;
    case "open":
      return <OpenDialog />;
    case "add-run":
      return <AddRunDialog />;
    case "add-ratings":
      return <AddRatingsDialog />;
    case "import":
      return <ImportDialog key={dialog.path} dropped={dialog.path} />;
    case "call":
      return <CallDialog preset={dialog.preset} />;
    case "reader":
      return <ReaderDialog problem={dialog.problem} />;
    case "draft":
      return <DraftDialog />;
    case "notices":
      return <NoticesDialog title={dialog.title} notices={dialog.notices} />;
    case "report":
      return <ReportDialog version={dialog.version} />;
    case "merge":
      return <MergeDialog />;
    case "patch":
      return <PatchDialog />;
    case "shares":
      return <SharesDialog />;
    case "backup":
      return <BackupDialog />;
    case "restore":
      return <RestoreDialog workspace={dialog.workspace} />;
    case "undo":
      return <UndoDialog what={dialog.what} />;
    case undefined:
      return null;
  }
}
