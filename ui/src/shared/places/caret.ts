// The editor's side of places: its caret points at the image, and a click on the image moves its caret.

import type { EditorState, Extension } from "@codemirror/state";
import { EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { create } from "zustand";
import type { Point } from "../outlines/geometry";
import { caretIn, placeNear } from "./places";
import { keyOf, pointAt, pointingOf, type TextId } from "./pointing";
import { placeStrip } from "./stripPosition";
import { fetchPlaces } from "./usePlaces";

/** Leaves room above the caret for the strip of the image. */
const SCROLL_MARGIN = 48;

const editors = new Map<string, EditorView>();

/** The editor that has the focus, and the key of its text. */
export const useEditing = create<{ editing: { key: string; editor: EditorView } | null }>(() => ({
  editing: null,
}));

function stopEditing(editor: EditorView) {
  if (useEditing.getState().editing?.editor === editor) useEditing.setState({ editing: null });
}

function reportCaret(id: TextId, state: EditorState, typed: boolean) {
  const at = state.selection.main.head;
  const text = state.sliceDoc();
  const { cursor } = pointingOf(id);
  if (cursor?.kind === "caret" && cursor.from === at && cursor.text === text) return;
  pointAt(id, { kind: "caret", text, from: at, to: at }, typed ? "typing" : "move");
}

/** The editor extension that ties the caret of a text to the image. */
export function followCaret(id: TextId): Extension {
  const key = keyOf(id);
  const register = ViewPlugin.define((editor) => {
    editors.set(key, editor);
    return {
      destroy() {
        if (editors.get(key) === editor) editors.delete(key);
        stopEditing(editor);
      },
    };
  });

  function onUpdate({ view: editor, state, focusChanged, selectionSet, docChanged }: ViewUpdate) {
    if (document.activeElement !== editor.contentDOM) return stopEditing(editor);
    if (useEditing.getState().editing?.editor !== editor)
      useEditing.setState({ editing: { key, editor } });
    placeStrip(editor);
    // The letters that an input method composes are not the label yet.
    if ((focusChanged || selectionSet || docChanged) && !editor.compositionStarted)
      reportCaret(id, state, docChanged);
  }

  return [
    register,
    EditorView.updateListener.of(onUpdate),
    EditorView.domEventObservers({
      scroll: (_event, editor) => placeStrip(editor),
      compositionend: (_event, editor) => reportCaret(id, editor.state, true),
    }),
  ];
}

/**
 * Puts the caret on the word at a point of the image, and with `focus` starts editing there. False
 * if no word is near.
 */
export async function putCaretAt(id: TextId, text: string, point: Point, focus: boolean) {
  const place = placeNear((await fetchPlaces(id, text)).places, point);
  if (!place) return false;
  const at = caretIn(place, text, point);
  pointAt(id, { kind: "caret", text, from: at, to: at }, "click");
  const editor = editors.get(keyOf(id));
  // The reviewer may have typed or moved on while the places loaded.
  if (editor?.state.sliceDoc() !== text || editor.compositionStarted) return true;
  const effects = EditorView.scrollIntoView(at, { yMargin: SCROLL_MARGIN });
  editor.dispatch({ selection: { anchor: at }, effects });
  if (focus) editor.focus();
  return true;
}
