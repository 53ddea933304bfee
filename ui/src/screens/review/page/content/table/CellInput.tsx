import { useEffect, useLayoutEffect, useRef, type ClipboardEvent, type RefObject } from "react";
import { isComposing } from "../../../../../commands";
import { useText } from "../../../../../i18n";
import { formatRange, parseRange } from "./clipboard";
import { gridAction } from "./gridKeys";
import type { GridModel, GridState } from "./GridModel";
import { paste } from "./reshapes";
import { cellAt, selectedCells } from "./selection";
import { strings } from "./strings";

interface CellInputProps {
  ref: RefObject<HTMLTextAreaElement | null>;
  model: GridModel;
  state: GridState;
  onFocusChange: (focused: boolean) => void;
}

/**
 * The one text area that holds the grid's focus. It lies invisibly over the selected cell until
 * that is edited, so that an input method works from the very first key.
 */
export function CellInput({ ref, model, state, onFocusChange }: CellInputProps) {
  const text = useText(strings);
  const composing = useRef(false);
  const { grid, selection, typed } = state;
  const cell = grid && cellAt(grid, selection.anchor);

  useLayoutEffect(() => {
    const input = ref.current;
    const under = input?.parentElement?.querySelector<HTMLElement>("td[aria-current]");
    if (!input || !under) return;
    const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = under;
    const { style } = input;
    style.left = `${offsetLeft}px`;
    style.top = `${offsetTop}px`;
    style.width = `${offsetWidth + 1}px`;
    style.height = `${offsetHeight + 1}px`;
    if (typed !== null && input.scrollHeight > input.clientHeight) {
      style.height = `${input.scrollHeight + input.offsetHeight - input.clientHeight}px`;
    }
  });

  // An element that is removed loses the focus without a blur.
  useEffect(() => () => onFocusChange(false), [onFocusChange]);

  const copy = (event: ClipboardEvent) => {
    if (typed !== null || !cell) return;
    event.preventDefault();
    const isRange = selectedCells(grid, selection).length > 1;
    event.clipboardData.setData(
      "text/plain",
      isRange ? formatRange(grid, selection) : cell.content,
    );
  };
  const pasteRange = (event: ClipboardEvent) => {
    const texts = typed === null && parseRange(event.clipboardData.getData("text/plain"));
    if (!texts) return;
    event.preventDefault();
    model.reshape(paste(texts));
  };
  const [row, column] = selection.anchor;
  return (
    <textarea
      ref={ref}
      className="cell-input"
      data-editing={typed !== null}
      aria-label={text.cell(row + 1, column + 1, cell?.text ?? "")}
      spellCheck={false}
      autoCorrect="off"
      autoCapitalize="off"
      value={typed ?? ""}
      onChange={({ target }) => model.type(target.value, composing.current)}
      onCompositionStart={() => (composing.current = true)}
      onCompositionEnd={({ currentTarget }) => {
        composing.current = false;
        // A cancelled composition leaves the cell as it was.
        if (currentTarget.value) model.type(currentTarget.value);
        else model.close();
      }}
      onCopy={copy}
      onPaste={pasteRange}
      onFocus={() => onFocusChange(true)}
      onBlur={({ currentTarget }) => {
        // A blur also comes when the whole window loses the focus, and that does not leave the
        // cell.
        if (document.activeElement === currentTarget) return;
        if (composing.current && currentTarget.value) model.type(currentTarget.value);
        composing.current = false;
        model.close();
        onFocusChange(false);
      }}
      onKeyDown={(event) => {
        const action = isComposing(event) ? undefined : gridAction(model, event.nativeEvent);
        if (!action) return;
        event.preventDefault();
        action();
      }}
    />
  );
}
