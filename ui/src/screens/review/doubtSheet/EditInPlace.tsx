import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import type { KeyboardEvent } from "react";
import { flushPendingSaves, setPendingSave, type ListedDoubt } from "../../../api";
import { isComposing } from "../../../commands";
import { useText } from "../../../i18n";
import { finishEditing } from "./answers";
import { strings } from "./strings";

/** The words beside a doubt that can be edited with it. Those around a cell are shown without their markup, so they cannot. */
function wordsBeside({ holds, before, after }: ListedDoubt): [string, string] {
  if (holds === "table") return ["", ""];
  if (holds === "formula") return [before, after];
  return [/[^\r\n]*$/.exec(before)?.[0] ?? "", /^[^\r\n]*/.exec(after)?.[0] ?? ""];
}

/** A field with the doubt's alternative in its line. However it is left, what it holds is stored. */
export function EditInPlace({ doubt }: { doubt: ListedDoubt }) {
  const text = useText(strings);
  const field = useRef<HTMLTextAreaElement>(null);
  const [before, after] = wordsBeside(doubt);
  // A text area turns CRLF into LF.
  const hasCrlf = [doubt.before, doubt.found, doubt.alternative, doubt.after]
    .join()
    .includes("\r\n");
  const alternative = (doubt.alternative ?? "").replaceAll("\r\n", "\n");
  const [value, setValue] = useState(before + alternative + after);

  function finish() {
    const typed = hasCrlf ? value.replaceAll("\n", "\r\n") : value;
    finishEditing({ from: doubt.from - before.length, to: doubt.to + after.length, text: typed });
  }
  function onKeyDown(event: KeyboardEvent) {
    const isLeaving = event.key === "Escape" || (event.key === "Enter" && !event.shiftKey);
    if (!isLeaving || isComposing(event)) return;
    event.preventDefault();
    field.current?.blur();
  }

  const caret = before.length + alternative.length;
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.setSelectionRange(caret, caret);
  }, [caret]);
  const flush = useEffectEvent(() => {
    finish();
    setPendingSave(field, null);
    return flushPendingSaves();
  });
  useEffect(() => {
    setPendingSave(field, { status: "saving", flush: () => flush() });
    return () => setPendingSave(field, null);
  }, []);

  return (
    <textarea
      ref={field}
      className="edit-in-place"
      aria-label={text.edit}
      spellCheck={false}
      value={value}
      onChange={(event) => setValue(event.target.value)}
      onKeyDown={onKeyDown}
      // A blur also comes when the whole window loses the focus, and that does not leave the field.
      onBlur={(event) => document.activeElement !== event.target && finish()}
    />
  );
}
