const IS_MAC = navigator.userAgent.includes("Mac");

/** WebKit can send the key that ends a composition with `isComposing` false, but keyCode 229. */
export function isComposing(event: KeyboardEvent | { nativeEvent: KeyboardEvent }): boolean {
  const native = "nativeEvent" in event ? event.nativeEvent : event;
  return native.isComposing || native.keyCode === 229;
}

export const isChord = (event: KeyboardEvent) => event.ctrlKey || event.metaKey || event.altKey;

export function isTyping(target: EventTarget | null): boolean {
  if (target instanceof HTMLInputElement) return !["checkbox", "radio"].includes(target.type);
  return (
    target instanceof HTMLTextAreaElement ||
    (target instanceof HTMLElement && target.isContentEditable)
  );
}

/** Whether keys can reach it. WebKit types where the selection is, even without the focus. */
export const holdsInput = (element: Element) =>
  [document.activeElement, getSelection()?.anchorNode ?? null].some((node) =>
    element.contains(node),
  );

/** Gives the keys back to the screen's shortcuts. */
export function leaveField(): void {
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
}

function parse(shortcut: string): { modifiers: string[]; key: string } {
  const parts = shortcut.split(/\+(?=.)/);
  return { key: parts.pop() ?? "", modifiers: parts };
}

/** `shortcut` is a `KeyboardEvent.key` or "Space", after any of "Mod+", "Alt+" and "Shift+". */
export function matches(shortcut: string, event: KeyboardEvent): boolean {
  const { modifiers, key } = parse(shortcut);
  const [mod, other] = IS_MAC ? [event.metaKey, event.ctrlKey] : [event.ctrlKey, event.metaKey];
  if (other || mod !== modifiers.includes("Mod")) return false;
  if (event.altKey !== modifiers.includes("Alt")) return false;
  // Whether a symbol or digit needs Shift depends on the keyboard layout.
  const shiftIsFree = /^[^a-z]$/i.test(key) && !modifiers.includes("Shift");
  if (!shiftIsFree && event.shiftKey !== modifiers.includes("Shift")) return false;
  const pressed = event.key === " " ? "Space" : event.key;
  return pressed.toLowerCase() === key.toLowerCase();
}

const KEY_CAPS: Record<string, string> = {
  Mod: IS_MAC ? "⌘" : "Ctrl",
  Alt: IS_MAC ? "⌥" : "Alt",
  Escape: "Esc",
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
};

/** What is printed on each key of a shortcut. */
export function keyCaps(shortcut: string): string[] {
  const { modifiers, key } = parse(shortcut);
  return [...modifiers, key].map(
    (part) => KEY_CAPS[part] ?? (part.length === 1 ? part.toUpperCase() : part),
  );
}
