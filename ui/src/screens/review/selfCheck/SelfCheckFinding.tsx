import { ScanEye } from "lucide-react";
import type { SampleView } from "../../../api";
import { currentText, useLocalised, useText } from "../../../i18n";
import { TextDiff } from "../../../shared/diff/TextDiff";
import { enqueueEdit } from "../../../shared/editor";
import { Reason } from "../../../shared/editor/Reason";
import { CommandButton } from "../../../shared/keymap/CommandButton";
import { useReviewCommands } from "../../../shared/keymap/keys";
import { toast } from "../../../state";
import { edit, rewriteLabel } from "../actions";
import { strings as doubtStrings } from "../doubts/strings";
import { RenderingButton } from "./RenderingDialog";
import { strings } from "./strings";

/**
 * The self-check's finding on a label of text or code. A proposal uses the same keys, and takes
 * precedence.
 */
export function SelfCheckFinding({ sample, active }: { sample: SampleView; active: boolean }) {
  const text = useText(strings);
  const words = useText(doubtStrings);
  const localised = useLocalised();
  const { id } = sample;
  const label = sample.label ?? "";
  const finding = sample.self_check.find(({ open }) => open);
  const hasKeys = Object.keys(sample.proposals).length === 0;
  const dismiss = () => finding && edit(id, { dismiss: finding.key });
  const accept = () =>
    enqueueEdit(id, async () => {
      if (!finding?.correction) return;
      if (!(await rewriteLabel(id, label, finding.correction, currentText(finding.summary))))
        toast(words.outdated);
    });
  useReviewCommands("doubts", {
    acceptFinding: { enabled: active && hasKeys && Boolean(finding?.correction), run: accept },
    dismissFinding: { enabled: active && hasKeys && finding !== undefined, run: dismiss },
  });

  if (!finding) return null;
  return (
    <section className="proposals self-check" role="note">
      <header title={text.checkedBy(finding.model)}>
        <ScanEye size={14} aria-hidden />
        <p className="spacer">
          <Reason>{localised(finding.summary)}</Reason>
        </p>
        <RenderingButton />
        <CommandButton command="dismissFinding" keyHint={hasKeys} onClick={dismiss}>
          {words.dismiss}
        </CommandButton>
        {finding.correction && (
          <CommandButton command="acceptFinding" keyHint={hasKeys} onClick={accept}>
            {words.accept}
          </CommandButton>
        )}
      </header>
      {finding.correction && <TextDiff left={label} right={finding.correction} />}
    </section>
  );
}
