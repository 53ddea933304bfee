import {
  ChevronDown,
  DatabaseBackup,
  FolderInput,
  FolderOpen,
  History,
  LogOut,
  Plus,
  RefreshCw,
  ScanText,
} from "lucide-react";
import { Button, IfAllowed, Menu, MenuItem, MenuSeparator } from "../components";
import { common, useText } from "../i18n";
import { isServed } from "../platform";
import { strings as teamStrings } from "../screens/team/peopleStrings";
import { strings as importStrings } from "../shared/import/strings";
import { strings as readingStrings } from "../shared/reading/strings";
import { showDialog, useOverview, useSession } from "../state";
import { strings } from "./strings";
import {
  addRun,
  backUp,
  close,
  importMore,
  leave,
  read,
  refresh,
  restore,
} from "./workspaceCommands";

/** The workspace's name, which opens what can be done with it. In a browser it also says who is signed in. */
export function WorkspaceMenu() {
  const text = useText(strings);
  const words = useText(common);
  const reading = useText(readingStrings);
  const importing = useText(importStrings);
  const { roles } = useText(teamStrings);
  const { name, path } = useOverview();
  const author = useSession((session) => session.preferences.author);
  const role = useSession((session) => session.role);
  const trigger = (
    <Button
      variant="ghost"
      className="workspace-name"
      aria-label={`${text.workspace}: ${name}`}
      title={path}
    >
      <span className="truncate">{name}</span>
      {isServed && <span className="signed-in muted truncate">{author}</span>}
      <ChevronDown size={13} className="muted" aria-hidden />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <IfAllowed to="import">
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
          <MenuItem icon={History} onSelect={restore}>
            {words.restoreBackup}
          </MenuItem>
        )}
        <MenuSeparator />
      </IfAllowed>
      {isServed ? (
        <MenuItem icon={LogOut} onSelect={leave}>
          {text.signOutAs(author, roles[role])}
        </MenuItem>
      ) : (
        <>
          <MenuItem icon={FolderOpen} onSelect={() => showDialog({ kind: "open" })}>
            {text.open}
          </MenuItem>
          <MenuItem icon={LogOut} onSelect={close}>
            {text.closeWorkspace}
          </MenuItem>
        </>
      )}
    </Menu>
  );
}
