import { EditorView } from "@codemirror/view";
import { useEffect, useRef, useState, type ReactNode, type RefObject } from "react";
import { createPortal } from "react-dom";
import type { Draft } from "./Draft";
import { placedNotes, rowPlace, setNotes, type PlacedNote } from "./notes";

/** A note on a range of the label. Without `content`, the range is only marked. */
export type Note = Omit<PlacedNote, "host"> & { key: string; content?: ReactNode };

export interface Notes {
  /** The text that they were made for. */
  label: string;
  items: readonly Note[];
  /** Whether the caret goes to the current one. */
  leadCaret: boolean;
  /** Called with a note's index when its range is clicked. */
  onChoose: (index: number) => void;
}

/** Room for the row, and a line beyond it. */
const SCROLL_MARGIN = 70;

function hostOf(hosts: Map<string, HTMLElement>, key: string): HTMLElement {
  const host = hosts.get(key) ?? document.createElement("div");
  hosts.set(key, host);
  return host;
}

/** Shows `notes` in the editor, and returns their rows for React to draw. */
export function useNotes(editor: RefObject<EditorView | null>, draft: Draft, notes?: Notes) {
  const [hosts] = useState(() => new Map<string, HTMLElement>());
  const revealed = useRef("");
  const { text } = draft.state;

  useEffect(() => {
    const view = editor.current;
    if (!view || view.compositionStarted) return;
    // Keep the old notes, which follow the typing, until notes for the new text arrive.
    if (notes && notes.label !== view.state.sliceDoc()) return;
    const items = notes?.items ?? [];
    const placed = items.map(({ key, content, ...note }) => ({
      ...note,
      host: content ? hostOf(hosts, key) : undefined,
    }));
    if (placed.length + view.state.field(placedNotes).length > 0)
      view.dispatch({ effects: setNotes.of(placed) });
    for (const key of hosts.keys()) if (!items.some((it) => it.key === key)) hosts.delete(key);

    const current = items.find((note) => note.current);
    const isNew = current?.key !== revealed.current;
    revealed.current = current?.key ?? "";
    if (!current || !isNew || document.activeElement === view.contentDOM) return;
    const { target } = rowPlace(view.state.doc, current);
    view.dispatch({
      selection: notes?.leadCaret ? { anchor: current.from } : undefined,
      effects: EditorView.scrollIntoView(target, { yMargin: SCROLL_MARGIN }),
    });
  }, [editor, hosts, draft, text, notes]);

  const onChoose = notes?.onChoose;
  useEffect(() => {
    const view = editor.current;
    if (!view || !onChoose) return;
    const choose = () => {
      const { head } = view.state.selection.main;
      const notesNow = view.state.field(placedNotes);
      const index = notesNow.findIndex(({ from, to }) => from <= head && head <= to);
      if (index >= 0 && !notesNow[index]?.current) onChoose(index);
    };
    view.contentDOM.addEventListener("click", choose);
    return () => view.contentDOM.removeEventListener("click", choose);
  }, [editor, draft, onChoose]);

  return notes?.items.map(
    ({ key, content }) => content && createPortal(content, hostOf(hosts, key), key),
  );
}
