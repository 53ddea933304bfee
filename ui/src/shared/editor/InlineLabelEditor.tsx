import { useDraft } from "./drafts";
import { LabelEditor } from "./LabelEditor";

interface InlineLabelEditorProps {
  sample: string;
  label: string | null;
  onDone: () => void;
}

/** The label editor for a table row. It takes the focus, and is done when it loses it. */
export function InlineLabelEditor({ sample, label, onDone }: InlineLabelEditorProps) {
  const [draft] = useDraft({ sample, name: "label" }, label);
  return <LabelEditor inline sample={sample} draft={draft} onLeave={onDone} />;
}
