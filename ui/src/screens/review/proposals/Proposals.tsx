import { FilePenLine } from "lucide-react";
import { write, type SampleView } from "../../../api";
import { currentText, useText } from "../../../i18n";
import { TextDiff } from "../../../shared/diff/TextDiff";
import { enqueueEdit, useDraft } from "../../../shared/editor";
import { CommandButton } from "../../../shared/keymap/CommandButton";
import { useReviewCommands } from "../../../shared/keymap/keys";
import { toast } from "../../../state";
import { readSample } from "../actions";
import { strings } from "./strings";

type Proposal = [source: string, label: string];

function decide(sample: string, decision: "accept" | "reject", [source, label]: Proposal) {
  enqueueEdit(sample, async () => {
    const text = currentText(strings);
    if ((await readSample(sample)).proposals[source] !== label) return toast(text.outdated);
    const reason = decision === "accept" ? text.proposedBy(source) : undefined;
    const edits = [{ sample, [decision]: source }];
    await write("edit", { edits, gesture: null, reason }, { refresh: "background" });
  });
}

const withLineFeeds = (text: string) => text.replaceAll("\r\n", "\n");

/**
 * The labels that others have proposed. The keys act on the first, and only while `active`, which
 * means that this is the current sample.
 */
export function Proposals({ sample, active }: { sample: SampleView; active: boolean }) {
  const text = useText(strings);
  const [, draft] = useDraft({ sample: sample.id, name: "label" }, sample.label, sample);
  const label = draft.text ?? "";
  const proposals = Object.entries(sample.proposals);
  const [first] = proposals;
  const onFirst = (decision: "accept" | "reject") => ({
    enabled: active && first !== undefined,
    run: () => first && decide(sample.id, decision, first),
  });
  useReviewCommands("doubts", {
    acceptProposal: onFirst("accept"),
    rejectProposal: onFirst("reject"),
  });

  if (!first) return null;
  return (
    <section className="proposals" aria-label={text.proposals}>
      {proposals.map((proposal) => {
        const [source, proposed] = proposal;
        const hasKeys = proposal === first;
        return (
          <article key={source} data-source={source}>
            <div className="diff-bar">
              <FilePenLine size={14} aria-hidden />
              <h3 className="truncate">{text.proposedBy(source)}</h3>
              <span className="spacer" />
              <span className="diff-legend">
                <del>{text.label}</del> <ins>{text.proposal}</ins>
              </span>
              <CommandButton
                command="rejectProposal"
                keyHint={hasKeys}
                onClick={() => decide(sample.id, "reject", proposal)}
              >
                {text.reject}
              </CommandButton>
              <CommandButton
                command="acceptProposal"
                keyHint={hasKeys}
                onClick={() => decide(sample.id, "accept", proposal)}
              >
                {text.accept}
              </CommandButton>
            </div>
            {draft.text !== null && withLineFeeds(label) === withLineFeeds(proposed) ? (
              <p className="muted">{label === proposed ? text.same : text.lineEndsOnly}</p>
            ) : (
              <TextDiff left={label} right={proposed} />
            )}
          </article>
        );
      })}
    </section>
  );
}
