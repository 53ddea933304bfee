import { Pilcrow, Rows2, TriangleAlert } from "lucide-react";
import { useMemo } from "react";
import { toCallError, type SampleView } from "../../../api";
import { Badge, Button, Kbd } from "../../../components";
import { common, useLocalised, useText } from "../../../i18n";
import { enqueueEdit, LabelEditor, useDraft, type Span } from "../../../shared/editor";
import { CommandButton } from "../../../shared/keymap/CommandButton";
import { followCaret } from "../../../shared/places/caret";
import { LineStrip } from "../../../shared/places/LineStrip";
import { useProse } from "../../../state";
import { useHunkCursor } from "../diff/hunkActions";
import { notesOf } from "../doubts/DoubtNote";
import { DoubtsBar } from "../doubts/DoubtsBar";
import type { ReviewPosition } from "../doubts/useDoubtStepper";
import { useLabelDoubts } from "../doubts/useLabelDoubts";
import { Vote } from "../proposals/Vote";
import { strings } from "./strings";

/** The chosen hunk's position in the label, for as long as the label is the one it was found in. */
function usePointedSpan(sample: string, label: string): Span | undefined {
  const pointed = useHunkCursor(({ cursor }) =>
    cursor?.sample === sample && cursor.pointed?.label === label ? cursor.pointed.hunk : undefined,
  );
  return useMemo(() => {
    if (!pointed) return undefined;
    const { from, to } = pointed;
    if (from < to) return { from, to, className: "label-pointed" };
    // An insertion covers no text of the label, so the character beside it is marked.
    const [before = ""] = /[^\n]$/u.exec(label.slice(Math.max(0, from - 2), from)) ?? [];
    const [after = ""] = /^[^\n]/u.exec(label.slice(from, from + 2)) ?? [];
    return after
      ? { from, to: from + after.length, className: "label-pointed-before" }
      : { from: from - before.length, to, className: "label-pointed-after" };
  }, [pointed, label]);
}

interface LabelPaneProps {
  sample: SampleView;
  position: ReviewPosition;
  stacked: boolean;
  onStack: () => void;
}

export function LabelPane({ sample, position, stacked, onStack }: LabelPaneProps) {
  const text = useText(strings);
  const { retry } = useText(common);
  const localised = useLocalised();
  const [isProse, setProse] = useProse();
  const [draft, state] = useDraft({ sample: sample.id, name: "label" }, sample.label, sample);
  const pointed = usePointedSpan(sample.id, state.text ?? "");
  const spans = useMemo(() => (pointed ? [pointed] : []), [pointed]);
  const doubts = useLabelDoubts(sample.id, position, {
    label: state.text,
    hasFinding: sample.self_check.some(({ open }) => open),
    isEditorCurrent:
      state.text === sample.label || state.status === "failed" || sample.conflicts.length > 0,
  });

  return (
    <section className="pane label-pane">
      <header className="pane-bar">
        <h3>{text.label}</h3>
        {sample.model_made && (
          <Badge tone="warn" title={text.modelMadeBecause}>
            {text.modelMade}
          </Badge>
        )}
        <span className="label-hint label-hint-enter truncate">
          <Kbd keys="e" /> {text.toEdit}
        </span>
        <span className="label-hint label-hint-leave truncate">
          <Kbd keys="Escape" /> {text.toLeave}
        </span>
        <span className="spacer" />
        <DoubtsBar doubts={doubts} blind={position.blind} />
        {state.text === null && (
          <Button
            small
            onClick={() => enqueueEdit(sample.id, () => draft.replace((typed) => typed))}
          >
            {text.markEmpty}
          </Button>
        )}
        <CommandButton
          command="prose"
          icon={Pilcrow}
          aria-pressed={isProse}
          onClick={() => setProse(!isProse)}
        />
        <CommandButton command="stack" icon={Rows2} aria-pressed={stacked} onClick={onStack} />
      </header>
      <LabelEditor
        sample={sample.id}
        draft={draft}
        spans={spans}
        reveal={pointed}
        notes={notesOf(doubts)}
        extension={followCaret({ sample: sample.id })}
      />
      <LineStrip sample={sample} text={state.text ?? ""} />
      {state.text === null && (
        <Vote key={sample.id} sample={sample} active={sample.id === position.id} />
      )}
      {state.status === "failed" && (
        <p className="label-failure" role="alert">
          <TriangleAlert size={14} aria-hidden />
          <span className="spacer">
            <b>{text.notSaved}</b> {localised(toCallError(state.error).localised)}
          </span>
          <Button small onClick={() => enqueueEdit(sample.id, () => draft.flush())}>
            {retry}
          </Button>
        </p>
      )}
    </section>
  );
}
