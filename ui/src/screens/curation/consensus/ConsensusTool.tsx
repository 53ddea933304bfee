import { ArrowRight, CircleCheck, PenLine } from "lucide-react";
import { useCount } from "../../../api";
import type { Query } from "../../../api";
import { useCommands } from "../../../commands";
import { Button, Empty, Tooltip, IfAllowed } from "../../../components";
import { useText } from "../../../i18n";
import { strings as readingStrings } from "../../../shared/reading/strings";
import { openReview, showDialog, useOverview, useShownRunCount } from "../../../state";
import { LastChange } from "../bulkChange";
import { NeedsRuns } from "../NeedsRuns";
import { strings as curationStrings } from "../strings";
import { ConsensusForm } from "./ConsensusForm";
import { strings } from "./strings";

const MODEL_MADE: Query = { queue: "all", filter: { flags: ["model_made"] } };

function ReviewButton({ title, keys, query }: { title: string; keys: string; query: Query }) {
  const { title: group } = useText(curationStrings);
  const run = () => openReview({ ...query });
  useCommands([{ id: `curate.way.${keys}`, group, title, keys: [keys], run }]);
  return (
    <Tooltip content={title} keys={keys}>
      <Button icon={ArrowRight} onClick={run}>
        {title}
      </Button>
    </Tooltip>
  );
}

export function ConsensusTool() {
  const text = useText(strings);
  const { unlabelled } = useOverview().counts;
  const { draftTitle } = useText(readingStrings);
  const runs = useShownRunCount();
  const modelMade = useCount(MODEL_MADE).count ?? 0;
  const reviewButtons = (
    <>
      {unlabelled > 0 && (
        <IfAllowed to="draft_labels">
          <Button icon={PenLine} onClick={() => showDialog({ kind: "draft" })}>
            {draftTitle}…
          </Button>
        </IfAllowed>
      )}
      {modelMade > 0 && (
        <ReviewButton title={text.modelMade(modelMade)} keys="m" query={MODEL_MADE} />
      )}
      {unlabelled > 0 && (
        <ReviewButton title={text.rest(unlabelled)} keys="r" query={{ queue: "unlabelled" }} />
      )}
    </>
  );
  return (
    <>
      <p className="tool-intro">{text.intro}</p>
      <LastChange tool="consensus" describe={text.done} />
      {unlabelled === 0 ? (
        <Empty icon={CircleCheck} title={text.allLabelled} hint={text.allLabelledHint}>
          {reviewButtons}
        </Empty>
      ) : runs < 2 ? (
        <NeedsRuns title={text.needsRuns} hint={text.needsRunsHint}>
          {reviewButtons}
        </NeedsRuns>
      ) : (
        <ConsensusForm>{reviewButtons}</ConsensusForm>
      )}
    </>
  );
}
