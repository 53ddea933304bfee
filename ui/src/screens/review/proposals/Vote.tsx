import type { ConsensusRequest } from "../../../api";
import { useOperation, write, type ConsensusLabel, type SampleView } from "../../../api";
import { Badge, ErrorCallout } from "../../../components";
import { useText } from "../../../i18n";
import { ClippedText } from "../../../shared/diff/ClippedText";
import { enqueueEdit } from "../../../shared/editor";
import { CommandButton } from "../../../shared/keymap/CommandButton";
import { useReviewCommands } from "../../../shared/keymap/keys";
import { FoundPage } from "../../../shared/outlines/FoundRegions";
import { strings } from "./strings";

const percentOf = ({ confidence }: ConsensusLabel) => Math.floor(100 * confidence);

/**
 * Takes the vote as a consensus on one sample, so that the label is marked model-made and replaces
 * nothing typed.
 */
function take(vote: ConsensusLabel) {
  const request: ConsensusRequest = {
    method: "spans",
    threshold: percentOf(vote) / 100,
    filter: { ids: [vote.sample] },
  };
  enqueueEdit(vote.sample, () => write("label_by_consensus", request, { refresh: "background" }));
}

/** What the runs would label an unlabelled sample. */
export function Vote({ sample, active }: { sample: SampleView; active: boolean }) {
  const text = useText(strings);
  const { data: vote, error } = useOperation("draft", { id: sample.id });
  // A proposal uses the same key, and takes precedence.
  const hasKeys = Object.keys(sample.proposals).length === 0;
  useReviewCommands("doubts", {
    takeVote: { run: () => vote && take(vote), enabled: active && hasKeys && Boolean(vote) },
  });

  if (error) return <ErrorCallout error={error} />;
  if (vote === undefined) return null;
  if (vote === null) return <p className="no-vote muted">{text.noVote}</p>;
  return (
    <section className="vote" aria-label={text.vote}>
      <div className="diff-bar">
        <h3>{text.vote}</h3>
        <Badge>{text.confidence(percentOf(vote))}</Badge>
        <span className="spacer" />
        <CommandButton command="takeVote" keyHint={hasKeys} onClick={() => take(vote)}>
          {text.take}
        </CommandButton>
      </div>
      {vote.regions.length > 0 ? (
        <FoundPage sample={sample.id} regions={vote.regions} text={vote.label} />
      ) : vote.label ? (
        <p className="vote-text">
          <ClippedText text={vote.label} />
        </p>
      ) : (
        <p className="no-vote muted">{text.noText}</p>
      )}
    </section>
  );
}
