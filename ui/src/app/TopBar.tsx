import { BookOpen, Command, Keyboard, Redo2, Settings, Undo2 } from "lucide-react";
import { IconButton, JobProgress } from "../components";
import { useText } from "../i18n";
import { useCurationCommands } from "../screens/curation/commands";
import { JobsButton } from "../screens/inference/JobsButton";
import { useTeamCommands } from "../screens/team/TeamScreen";
import { useTrainingCommands } from "../screens/training/TrainingScreen";
import { showDialog, useNavigation, useOverview } from "../state";
import { PlaceTabs } from "./PlaceTabs";
import { strings } from "./strings";
import { redo, showGuide, undo, useWorkspaceCommands } from "./workspaceCommands";
import { WorkspaceMenu } from "./WorkspaceMenu";

export function TopBar() {
  const text = useText(strings);
  const { name, updating } = useOverview();
  const current = useNavigation((navigation) => navigation.screen);
  useWorkspaceCommands();
  useCurationCommands();
  useTrainingCommands();
  useTeamCommands(current === "team");
  return (
    <header className="top-bar">
      <h1 className="visually-hidden">{`${name}: ${text.screens[current]}`}</h1>
      <WorkspaceMenu />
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
