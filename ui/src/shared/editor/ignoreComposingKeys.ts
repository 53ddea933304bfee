import { ViewPlugin } from "@codemirror/view";
import { isComposing } from "../../commands/keys";

/**
 * Keeps an input method's keys from the key map. CodeMirror does so only once the composed letters
 * are in the document, and until then would take the Enter that picks a candidate for a line end.
 */
export const ignoreComposingKeys = ViewPlugin.define(({ dom }) => {
  const onKeyDown = (event: KeyboardEvent) => isComposing(event) && event.stopPropagation();
  dom.addEventListener("keydown", onKeyDown, true);
  return { destroy: () => dom.removeEventListener("keydown", onKeyDown, true) };
});
