// A shortcut can ask for a field that is still loading. What is typed meanwhile must end up in
// that field, and never be taken for more shortcuts, so a hidden text area holds it until then.

import { isComposing } from "../../commands";
import { fieldKey, type TextField } from "./drafts";

type Receiver = (typedAhead: string) => void;

const receivers = new Map<string, Receiver>();
const waiting = new Map<string, HTMLTextAreaElement>();

/**
 * Focuses a field, now or as soon as it appears. `keep` gets what was typed if the user moves on
 * before that.
 */
export function focusField(field: TextField, keep: Receiver): void {
  const key = fieldKey(field);
  const receive = receivers.get(key);
  if (receive) return receive("");

  const buffer = document.createElement("textarea");
  buffer.className = "visually-hidden";
  buffer.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !isComposing(event)) buffer.blur();
    if (event.key !== "Tab") return;
    event.preventDefault();
    buffer.setRangeText("\t", buffer.selectionStart, buffer.selectionEnd, "end");
  });
  buffer.addEventListener("blur", () => {
    if (waiting.delete(key) && buffer.value) keep(buffer.value);
    setTimeout(() => buffer.remove());
  });
  waiting.set(key, buffer);
  document.body.append(buffer);
  buffer.focus({ preventScroll: true });
}

/** Makes a field on screen reachable by `focusField`, until the returned function is called. */
export function registerField(key: string, receive: Receiver): () => void {
  receivers.set(key, receive);
  const buffer = waiting.get(key);
  waiting.delete(key);
  if (buffer) receive(buffer.value);
  return () => void receivers.delete(key);
}
