import { createContext, use, useEffect, useLayoutEffect, useRef } from "react";
import { isComposing, isTyping, matches } from "./keys";

export interface Command {
  id: string;
  title: string;
  /** The heading it is listed under. */
  group?: string;
  /** Its heading's place, where that must not follow the order of mounting. Those with none come first. */
  groupRank?: number;
  /** Alternatives, such as `["j", "ArrowDown"]` or `["Mod+Shift+z"]`. Mod is Ctrl, or Cmd on macOS. */
  keys?: readonly string[];
  /** Shown in place of `keys`, for a range such as "0–9". */
  keysLabel?: string;
  /** `key` is the one of `keys` that was pressed; the palette passes none. */
  run: (key?: string) => unknown;
  enabled?: boolean;
  /** Fires in text fields too. */
  whileTyping?: boolean;
  /** False keeps it out of the palette, though not out of the list of shortcuts. */
  palette?: boolean;
}

const sources = new Set<{ current: readonly Command[] }>();

/** False around what is mounted but unseen, which then offers no commands. */
export const OnScreen = createContext(true);

/** Offers commands to the keyboard, the palette and the list of shortcuts while mounted. */
export function useCommands(commands: readonly Command[]): void {
  const source = useRef<readonly Command[]>([]);
  const isOnScreen = use(OnScreen);
  useLayoutEffect(() => {
    source.current = isOnScreen ? commands : [];
  });
  useEffect(() => {
    sources.add(source);
    return () => void sources.delete(source);
  }, []);
}

function allCommands(): Command[] {
  return [...sources].flatMap((source) => source.current);
}

/** Enter and Space belong to a focused control. */
function activatesControl(event: KeyboardEvent): boolean {
  return (
    (event.key === "Enter" || event.key === " ") &&
    event.target instanceof Element &&
    event.target.matches("button, a, summary, input")
  );
}

const isChord = (event: KeyboardEvent) => event.ctrlKey || event.metaKey || event.altKey;

function dispatch(event: KeyboardEvent): void {
  if (event.defaultPrevented || isComposing(event)) return;
  if (document.querySelector("[role=dialog], [role=menu]")) return;
  const typing = isTyping(event.target);
  if (!typing && !isChord(event) && activatesControl(event)) return;
  for (const command of allCommands()) {
    if (command.enabled === false || (typing && !command.whileTyping)) continue;
    const key = command.keys?.find((shortcut) => matches(shortcut, event));
    if (key === undefined) continue;
    event.preventDefault();
    event.stopPropagation();
    command.run(key);
    return;
  }
}

/** Chords are taken before the focused control sees them, plain keys only if it lets them pass. */
export function listenForShortcuts(): () => void {
  const onCapture = (event: KeyboardEvent) => isChord(event) && dispatch(event);
  const onBubble = (event: KeyboardEvent) => !isChord(event) && dispatch(event);
  window.addEventListener("keydown", onCapture, true);
  window.addEventListener("keydown", onBubble);
  return () => {
    window.removeEventListener("keydown", onCapture, true);
    window.removeEventListener("keydown", onBubble);
  };
}

/** The commands that pass `wanted`, under their headings. */
export function groupedCommands(wanted: (command: Command) => boolean): [string, Command[]][] {
  const groups = new Map<string, Command[]>();
  const rank = ({ groupRank }: Command) => groupRank ?? -1;
  const commands = allCommands().filter(wanted);
  for (const command of commands.sort((one, other) => rank(one) - rank(other))) {
    const heading = command.group ?? "";
    groups.set(heading, [...(groups.get(heading) ?? []), command]);
  }
  return [...groups];
}
