import { Command as List } from "cmdk";
import { useState } from "react";
import type { Command } from "../commands";
import { groupedCommands } from "../commands/registry";
import { Dialog, Kbd } from "../components";
import { useText } from "../i18n";
import { closeDialog } from "../state";
import { strings } from "./strings";

function choose(command: Command): void {
  closeDialog();
  // Wait until the dialog has restored the focus, or it would take the focus back from a command
  // that moves it.
  requestAnimationFrame(() => setTimeout(() => command.run()));
}

/**
 * Ranks a command for a search. Every word must occur, and titles that begin with the search come
 * first.
 */
function rank(_id: string, search: string, [title = "", heading = ""]: string[] = []): number {
  const typed = search.trim().toLowerCase();
  if (title.toLowerCase().startsWith(typed)) return 1;
  const occursIn = (text: string) =>
    typed.split(/\s+/).every((word) => text.toLowerCase().includes(word));
  if (occursIn(title)) return 0.5;
  return occursIn(`${heading} ${title}`) ? 0.25 : 0;
}

export function Palette() {
  const text = useText(strings);
  const [groups] = useState(() =>
    groupedCommands((command) => command.enabled !== false && command.palette !== false),
  );
  return (
    <Dialog bare title={text.palette} onClose={closeDialog}>
      <List className="palette" label={text.palette} filter={rank} vimBindings={false} loop>
        <List.Input placeholder={text.palettePrompt} />
        <List.List>
          <List.Empty>{text.noCommand}</List.Empty>
          {groups.map(([heading, commands]) => (
            <List.Group key={heading} heading={heading}>
              {commands.map((command) => (
                <List.Item
                  key={command.id}
                  className="menu-item"
                  value={command.id}
                  keywords={[command.title, heading]}
                  onSelect={() => choose(command)}
                >
                  <span className="spacer">{command.title}</span>
                  {command.keys?.[0] && <Kbd keys={command.keysLabel ?? command.keys[0]} />}
                </List.Item>
              ))}
            </List.Group>
          ))}
        </List.List>
      </List>
    </Dialog>
  );
}
