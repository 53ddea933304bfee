import {
  BookOpen,
  ChevronDown,
  Command,
  DatabaseBackup,
  FolderInput,
  FolderOpen,
  History,
  Keyboard,
  LogOut,
  Plus,
  RefreshCw,
  Redo2,
  ScanText,
  Settings,
  Undo2,
} from "lucide-react";
import { isServed } from "../platform";
import { mayCall } from "../api";
import { useCommands } from "../commands";
import { Button, IconButton, JobProgress, Menu, MenuItem, MenuSeparator } from "../components";
import { common, useText } from "../i18n";
import { useCurationCommands } from "../screens/curation/commands";
import { JobsButton } from "../screens/inference/JobsButton";
import { strings as reportStrings } from "../screens/report/strings";
import { useTeamCommands } from "../screens/team/TeamScreen";
import { useTrainingCommands } from "../screens/training/TrainingScreen";
import { showJobs, useCallJobs } from "../shared/inference/jobs";
import { openInferenceDialog } from "../shared/inference/open";
import { strings as callStrings } from "../shared/inference/strings";
import { strings as readingStrings } from "../shared/reading/strings";
import { stepHistory } from "../shared/undo/undo";
import {
  closeWorkspace,
  CURRENT,
  showDialog,
  toastError,
  useNavigation,
  useOverview,
  useSession,
} from "../state";
import { PlaceTabs } from "./PlaceTabs";
import { refreshFromSource } from "../shared/import/refresh";
import { strings as importStrings } from "../shared/import/strings";
import { strings } from "./strings";

const close = () => void closeWorkspace().catch(toastError);
const undo = () => void stepHistory("undo");
const redo = () => void stepHistory("redo");
const showGuide = () => showDialog({ kind: "guide" });
const importMore = () => showDialog({ kind: "import" });
const refresh = () => void refreshFromSource();
const backUp = () => showDialog({ kind: "backup" });
const restore = () =>
  showDialog({ kind: "restore", workspace: useSession.getState().workspace ?? "" });
const read = () => showDialog({ kind: "reader" });
const draft = () => showDialog({ kind: "draft" });
const addRatings = () => showDialog({ kind: "add-ratings" });
const addRun = () => showDialog({ kind: "add-run" });

function useWorkspaceCommands(): void {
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
  ]);
}

export function TopBar() {
  const text = useText(strings);
  const words = useText(common);
  const reading = useText(readingStrings);
  const importing = useText(importStrings);
  const { name, path, updating } = useOverview();
  const current = useNavigation((navigation) => navigation.screen);
  useWorkspaceCommands();
  useCurationCommands();
  useTrainingCommands();
  useTeamCommands(current === "team");
  const trigger = (
    <Button
      variant="ghost"
      className="workspace-name"
      aria-label={`${text.workspace}: ${name}`}
      title={path}
    >
      <span className="truncate">{name}</span>
      <ChevronDown size={13} className="muted" aria-hidden />
    </Button>
  );
  return (
    <header className="top-bar">
      <h1 className="visually-hidden">{`${name}: ${text.screens[current]}`}</h1>
      {!mayCall("import") ? (
        <span className="guest-workspace truncate">{name}</span>
      ) : (
        <Menu trigger={trigger}>
          <MenuItem icon={FolderInput} onSelect={importMore}>
            {text.importMore}
          </MenuItem>
          <MenuItem icon={RefreshCw} onSelect={refresh}>
            {importing.refresh}
          </MenuItem>
          <MenuItem icon={Plus} onSelect={addRun}>
            {text.addRun}
          </MenuItem>
          <MenuItem icon={ScanText} onSelect={read}>
            {reading.read}…
          </MenuItem>
          <MenuItem icon={DatabaseBackup} onSelect={backUp}>
            {text.backUp}
          </MenuItem>
          {!isServed && (
            <>
              <MenuItem icon={History} onSelect={restore}>
                {words.restoreBackup}
              </MenuItem>
              <MenuSeparator />
              <MenuItem icon={FolderOpen} onSelect={() => showDialog({ kind: "open" })}>
                {text.open}
              </MenuItem>
              <MenuItem icon={LogOut} onSelect={close}>
                {text.closeWorkspace}
              </MenuItem>
            </>
          )}
        </Menu>
      )}
      <PlaceTabs />
      <span className="spacer" />
      {updating > 0 && (
        <span className="muted truncate" role="status">
          {text.updating(updating)}
        </span>
      )}
      <JobProgress kind="reading" />
      <JobProgress kind="examining" />
      <JobProgress />
      <JobsButton />
      <div className="top-bar-tools">
        <IconButton icon={Undo2} label={text.undo} keys="Mod+z" onClick={undo} />
        <IconButton icon={Redo2} label={text.redo} keys="Mod+Shift+z" onClick={redo} />
      </div>
      <div className="top-bar-tools">
        <IconButton icon={BookOpen} label={text.guide} keys="g" onClick={showGuide} />
        <IconButton
          icon={Command}
          label={text.palette}
          keys="Mod+k"
          onClick={() => showDialog({ kind: "palette" })}
        />
        <IconButton
          icon={Keyboard}
          className="top-bar-optional"
          label={text.shortcuts}
          keys="?"
          onClick={() => showDialog({ kind: "shortcuts" })}
        />
        <IconButton
          icon={Settings}
          label={text.settings}
          keys="Mod+,"
          onClick={() => showDialog({ kind: "settings" })}
        />
      </div>
    </header>
  );
}
