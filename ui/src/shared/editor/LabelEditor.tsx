import { Compartment, type EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef } from "react";
import { holdsInput } from "../../commands";
import { classes } from "../../components";
import { useText } from "../../i18n";
import { bindDraft } from "./bindDraft";
import type { Draft } from "./Draft";
import { fieldKey } from "./drafts";
import { registerField } from "./focusField";
import { labelState } from "./labelState";
import { leaveEditor } from "./leaveEditor";
import { markedSpans, setSpans, type Span } from "./spans";
import { strings } from "./strings";
import { useNotes, type Notes } from "./useNotes";

interface LabelEditorProps {
  sample: string;
  region?: string;
  draft: Draft;
  /** Set when another editor of the same draft is the one that `focusField` focuses. */
  secondary?: boolean;
  /** In a table row: no line numbers, focused at once, and left with Ctrl+Enter too. */
  inline?: boolean;
  spans?: readonly Span[];
  /** Scrolled to whenever it changes, with the caret put at its start. */
  reveal?: Span;
  notes?: Notes;
  /** Read only when the draft changes. */
  extension?: Extension;
  onLeave?: () => void;
}

const localisedParts = new Compartment();

function leave() {
  leaveEditor();
  return true;
}

const isInUse = ({ dom, compositionStarted }: EditorView) => compositionStarted || holdsInput(dom);

/**
 * Reuses the last view, which is quicker than making one. A view that has the focus is replaced, or
 * typing would continue in the next label.
 */
function viewOf(state: EditorState, last: EditorView | null, parent: Element | null) {
  if (!last || isInUse(last)) {
    last?.destroy();
    return new EditorView({ state, parent: parent ?? undefined });
  }
  last.scrollDOM.scrollTo(0, 0);
  last.setState(state);
  return last;
}

/** A CodeMirror editor for a draft. It keeps every byte that is not typed over. */
export function LabelEditor({
  sample,
  region,
  draft,
  secondary,
  inline,
  spans,
  reveal,
  notes,
  extension = [],
  onLeave,
}: LabelEditorProps) {
  const text = useText(strings);
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const hint = draft.state.text === null ? text.noLabel : text.emptyLabel;
  const localisedExtensions = useMemo(
    () => [EditorView.contentAttributes.of({ "aria-label": text.label }), placeholder(hint)],
    [text, hint],
  );
  const currentLocalised = useEffectEvent(() => localisedExtensions);
  const currentExtension = useEffectEvent(() => extension);
  // A blur also comes when the whole window loses the focus, and that does not leave the editor.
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
      localisedParts.of(currentLocalised()),
      bindDraft(draft),
      currentExtension(),
      EditorView.domEventObservers({ blur: (_event, view) => onBlur(view) }),
    ];
    const state = labelState(draft.state.text ?? "", extensions);
    const view = viewOf(state, editor.current, parent.current);
    editor.current = view;
    if (inline) {
      // Before a final line end, or a row that is one line high would seem empty.
      const anchor = state.doc.toString().replace(/[\r\n]+$/, "").length;
      view.dispatch({ selection: { anchor }, scrollIntoView: true });
      view.focus();
    }
  }, [draft, inline]);

  useLayoutEffect(
    () => () => {
      editor.current?.destroy();
      editor.current = null;
    },
    [],
  );

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || secondary) return;
    return registerField(fieldKey({ sample, name: "label", region }), (typedAhead) => {
      view.focus();
      if (typedAhead) view.dispatch(view.state.replaceSelection(typedAhead));
    });
  }, [sample, region, draft, inline, secondary]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (view && localisedParts.get(view.state) !== localisedExtensions)
      view.dispatch({ effects: localisedParts.reconfigure(localisedExtensions) });
  }, [localisedExtensions]);

  useEffect(() => {
    const view = editor.current;
    if (view && (spans?.length || view.state.field(markedSpans).size))
      view.dispatch({ effects: setSpans.of(spans ?? []) });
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
