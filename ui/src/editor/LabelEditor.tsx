import { Compartment, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { classes } from "../components";
import { useText } from "../i18n";
import { bindDraft } from "./bindDraft";
import type { Draft } from "./Draft";
import { fieldKey } from "./drafts";
import { offerFocus } from "./focusField";
import { labelState } from "./labelState";
import { setSpans, type Span } from "./spans";
import { strings } from "./strings";
import { useNotes, type Notes } from "./useNotes";
import "./editor.css";

interface LabelEditorProps {
  sample: string;
  region?: string;
  draft: Draft;
  /** Another editor of the same draft answers to `focusField`. */
  secondary?: boolean;
  /** In a table row: no line numbers, focused at once, and left with Ctrl+Enter too. */
  inline?: boolean;
  spans?: readonly Span[];
  /** Scrolled to whenever it changes, with the caret put at its start. */
  reveal?: Span;
  notes?: Notes;
  onLeave?: () => void;
}

const wording = new Compartment();

function leave(view: EditorView) {
  view.contentDOM.blur();
  // WebKit goes on typing into a blurred editable element that still holds the selection.
  getSelection()?.removeAllRanges();
  return true;
}

export function LabelEditor({
  sample,
  region,
  draft,
  secondary,
  inline,
  spans,
  reveal,
  notes,
  onLeave,
}: LabelEditorProps) {
  const text = useText(strings);
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const hint = draft.state.text === null ? text.noLabel : text.emptyLabel;
  // The focus also goes when the window loses it, which is not leaving.
  const onBlur = useEffectEvent((view: EditorView) => {
    if (document.activeElement !== view.contentDOM) onLeave?.();
  });

  useLayoutEffect(() => {
    const extensions: Extension = [
      keymap.of([
        { key: "Escape", run: leave },
        ...(inline ? [{ key: "Mod-Enter", run: leave }] : []),
      ]),
      inline ? [] : lineNumbers(),
      wording.of([]),
      bindDraft(draft),
      EditorView.domEventObservers({ blur: (_event, view) => onBlur(view) }),
    ];
    const state = labelState(draft.state.text ?? "", extensions);
    const view = (editor.current = new EditorView({ state, parent: parent.current ?? undefined }));
    if (inline) {
      view.dispatch({ selection: { anchor: state.doc.length }, scrollIntoView: true });
      view.focus();
    }
    return () => view.destroy();
  }, [draft, inline]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || secondary) return;
    return offerFocus(fieldKey({ sample, name: "label", region }), (typedAhead) => {
      view.focus();
      if (typedAhead) view.dispatch(view.state.replaceSelection(typedAhead));
    });
  }, [sample, region, draft, inline, secondary]);

  useLayoutEffect(() => {
    const named = EditorView.contentAttributes.of({ "aria-label": text.label });
    editor.current?.dispatch({ effects: wording.reconfigure([named, placeholder(hint)]) });
  }, [draft, text, hint]);

  useEffect(() => {
    editor.current?.dispatch({ effects: setSpans.of(spans ?? []) });
  }, [draft, spans]);

  useEffect(() => {
    if (!reveal) return;
    const effects = EditorView.scrollIntoView(reveal.from, { yMargin: 40 });
    editor.current?.dispatch({ selection: { anchor: reveal.from }, effects });
  }, [reveal]);

  const rows = useNotes(editor, draft, notes);

  return (
    <>
      <div ref={parent} className={classes("label-editor", inline && "label-editor-inline")} />
      {rows}
    </>
  );
}
