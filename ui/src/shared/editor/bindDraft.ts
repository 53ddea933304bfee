import { isolateHistory } from "@codemirror/commands";
import { Annotation, Transaction } from "@codemirror/state";
import { EditorView, ViewPlugin } from "@codemirror/view";
import type { Draft } from "./Draft";
import { smallestChange } from "./labelState";

const fromDraft = Annotation.define<true>();

/** Keeps an editor and a draft in step, in both directions. */
export function bindDraft(draft: Draft) {
  const report = (view: EditorView) => draft.type(view.state.sliceDoc());

  const follow = ViewPlugin.define((view) => {
    let known = draft.state.text;
    const unsubscribe = draft.subscribe(() => {
      const { text, status } = draft.state;
      // A save that ends mid-composition must not take the composed letters away.
      if (text === known) return;
      known = text;
      if ((text ?? "") === view.state.sliceDoc()) return;
      // An unsaved text comes from the user's own action, such as taking a hunk, so it goes into
      // the editor's undo history.
      const history =
        status === "saved" ? Transaction.addToHistory.of(false) : isolateHistory.of("full");
      const changes = smallestChange(view.state.sliceDoc(), text ?? "");
      view.dispatch({ changes, annotations: [fromDraft.of(true), history] });
    });
    return {
      destroy() {
        unsubscribe();
        report(view);
        draft.leave();
      },
    };
  });

  return [
    follow,
    EditorView.updateListener.of(({ view, transactions }) => {
      const typed = transactions.some((it) => it.docChanged && !it.annotation(fromDraft));
      if (typed && !view.compositionStarted) report(view);
    }),
    EditorView.domEventObservers({
      focus: () => draft.enter(),
      blur(_event, view) {
        report(view);
        draft.leave();
      },
      compositionstart: () => draft.setComposing(true),
      compositionend(_event, view) {
        report(view);
        draft.setComposing(false);
      },
    }),
  ];
}
