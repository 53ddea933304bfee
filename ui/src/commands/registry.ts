import { createContext, use, useEffect, useLayoutEffect, useRef } from "react";
import type { OperationName } from "../api/call";
import { mayCall } from "../api/role";
import { KeyQueue } from "./KeyQueue";
import { isChord, isComposing, isTyping, matches } from "./keys";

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
  /** An operation that it leads to. It is not offered to someone who may not call that. */
  needs?: OperationName;
  /** While this is false its key waits, and every later key behind it. */
  isReady?: () => boolean;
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
  return [...sources].flatMap((source) => source.current).filter(({ needs }) => mayCall(needs));
}

const loadingScreens = new Set<() => boolean>();

/** Until `isComplete`, a character that no command takes waits, since a command may yet come for it. */
export function useUnknownKeysWait(isComplete: () => boolean): void {
  useEffect(() => {
    loadingScreens.add(isComplete);
    return () => void loadingScreens.delete(isComplete);
  }, [isComplete]);
}

/** Enter and Space belong to a focused control. */
function activatesControl({ key }: KeyboardEvent, target: EventTarget | null): boolean {
  return (
    (key === "Enter" || key === " ") &&
    target instanceof Element &&
    target.matches("button, a, summary, input")
  );
}

/** A key does nothing here while a dialog, a menu or the focused control has it. */
const isTaken = (event: KeyboardEvent, target: EventTarget | null) =>
  document.querySelector("[role=dialog], [role=menu]") !== null ||
  (!isTyping(target) && !isChord(event) && activatesControl(event, target));

function commandFor(event: KeyboardEvent, target: EventTarget | null) {
  if (isTaken(event, target)) return undefined;
  for (const command of allCommands()) {
    if (command.enabled === false || (isTyping(target) && !command.whileTyping)) continue;
    const key = command.keys?.find((shortcut) => matches(shortcut, event));
    if (key !== undefined) return { command, key };
  }
  return undefined;
}

function mustWait(event: KeyboardEvent, target: EventTarget | null): boolean {
  const found = commandFor(event, target);
  if (found) return found.command.isReady?.() === false;
  if (isChord(event) || isTyping(target) || isTaken(event, target)) return false;
  const mayBeShortcut = /^(.|Arrow.*|Delete|Backspace)$/.test(event.key);
  return mayBeShortcut && [...loadingScreens].some((isComplete) => !isComplete());
}

export const keyQueue = new KeyQueue(mustWait);

function dispatch(event: KeyboardEvent): void {
  if (event.defaultPrevented || isComposing(event)) return;
  if (mustWait(event, event.target)) return keyQueue.add(event);
  const found = commandFor(event, event.target);
  if (!found) return;
  event.preventDefault();
  event.stopPropagation();
  found.command.run(found.key);
}

/** A modifier by itself is no key, and a chord that is no command of ours belongs to the system. */
function canBeQueued(event: KeyboardEvent): boolean {
  if (isComposing(event) || ["Shift", "Control", "Alt", "Meta"].includes(event.key)) return false;
  const isOurs = ({ keys }: Command) => keys?.some((shortcut) => matches(shortcut, event));
  return !isChord(event) || allCommands().some(isOurs);
}

/** Chords are taken before the focused control sees them, plain keys only if it lets them pass. */
export function listenForShortcuts(): () => void {
  const onCapture = (event: KeyboardEvent) => {
    if (keyQueue.isAheadOf(event) && canBeQueued(event)) keyQueue.add(event);
    else if (isChord(event)) dispatch(event);
  };
  const listening = new AbortController();
  const { signal } = listening;
  window.addEventListener("keydown", onCapture, { capture: true, signal });
  window.addEventListener("keydown", (event) => !isChord(event) && dispatch(event), { signal });
  // A click can lead anywhere, and the waiting keys were not meant for that place.
  window.addEventListener("pointerdown", () => keyQueue.drop(), { capture: true, signal });
  return () => listening.abort();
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
