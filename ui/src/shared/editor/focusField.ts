// A shortcut can ask for a field that is still loading. What is typed meanwhile must end up in
// that field, and never be taken for more shortcuts, so a hidden text area holds it until then.

import { isComposing } from "../../commands";
import { fieldKey, type TextField } from "./drafts";

type Receiver = (typedAhead: string) => void;

const receivers = new Map<string, Receiver>();
const waiting = new Map<string, HTMLTextAreaElement>();

/** `keep` gets the text if the person moves on before the field appears. */
export function focusField(field: TextField, keep: Receiver): void {
  const key = fieldKey(field);
  const receive = receivers.get(key);
  if (receive) return receive("");

  const holder = document.createElement("textarea");
  holder.className = "visually-hidden";
  holder.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !isComposing(event)) holder.blur();
    if (event.key !== "Tab") return;
    event.preventDefault();
    holder.setRangeText("\t", holder.selectionStart, holder.selectionEnd, "end");
  });
  holder.addEventListener("blur", () => {
    if (waiting.delete(key) && holder.value) keep(holder.value);
    setTimeout(() => holder.remove());
  });
  waiting.set(key, holder);
  document.body.append(holder);
  holder.focus({ preventScroll: true });
}

/** Makes a field on screen reachable by `focusField`, until the returned function is called. */
export function offerFocus(key: string, receive: Receiver): () => void {
  receivers.set(key, receive);
  const holder = waiting.get(key);
  waiting.delete(key);
  if (holder) receive(holder.value);
  return () => void receivers.delete(key);
}
