import { BackupDialog } from "../backup/BackupDialog";
import { RestoreDialog } from "../backup/RestoreDialog";
import { CallDialog } from "../calling/CallDialog";
import { GuideDialog } from "../guide/GuideDialog";
import { ImportDialog } from "../import/ImportDialog";
import { ReportDialog } from "../report/ReportDialog";
import { AddRunDialog } from "../runs/AddRunDialog";
import { SettingsDialog } from "../settings/SettingsDialog";
import { OpenDialog } from "../start/OpenDialog";
import { useDialog } from "../state/dialogs";
import { MergeDialog } from "../team/MergeDialog";
import { PatchDialog } from "../team/PatchDialog";
import { SharesDialog } from "../team/SharesDialog";
import { Palette } from "./Palette";
import { ShortcutsDialog } from "./ShortcutsDialog";
import { UndoDialog } from "./UndoDialog";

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
    case "import":
      return <ImportDialog key={dialog.path} dropped={dialog.path} />;
    case "call":
      return <CallDialog preset={dialog.preset} />;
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
