// What the tools that change many labels in one gesture have in common.

import { CircleCheck, Undo2 } from "lucide-react";
import { call, isSameRevision, useAsyncAction, useOperation, write } from "../../api";
import type { Operations } from "../../api";
import { Button } from "../../components";
import { useText } from "../../i18n";
import { stepHistory } from "../../shared/undo/undo";
import { openReview, toast } from "../../state";
import { announceFailure, isShown, useCuration } from "./state";
import { strings } from "./strings";
import { useAfterRefetch } from "./useAfterRefetch";

const OPERATIONS = { replace: "replace", consensus: "label_by_consensus" } as const;
type BulkTool = keyof typeof OPERATIONS;
type Request<Tool extends BulkTool> = Operations[(typeof OPERATIONS)[Tool]]["request"];
type Describe = (samples: number) => string;

export function useBulkChange<Tool extends BulkTool>(tool: Tool, describe: Describe) {
  const text = useText(strings);
  // The revision is read before the refresh, which can take long enough for another gesture.
  const onStored = async ({ samples }: { samples: string[] }) => {
    if (samples.length === 0) return toast(describe(0));
    const { revision } = await call("pulse", null);
    useCuration.setState({ outcome: { tool, samples, revision } });
    if (isShown(tool)) return;
    const action = { label: text.reviewThem, run: () => openReview({ filter: { ids: samples } }) };
    toast(describe(samples.length), { action });
  };
  return useAsyncAction((request: Request<Tool>) =>
    write(OPERATIONS[tool], request, { onStored }).catch((error: unknown) =>
      announceFailure(tool, error),
    ),
  );
}

/**
 * The last bulk change, with an Undo button. It is shown only until the next change, after which
 * Undo would take back something else.
 */
export function LastChange({ tool, describe }: { tool: BulkTool; describe: Describe }) {
  const text = useText(strings);
  const outcome = useCuration((state) => state.outcome);
  const pulse = useOperation("pulse", null);
  const revision = pulse.data?.revision ?? null;
  const isLast = outcome?.tool === tool && isSameRevision(revision, outcome.revision);
  const undo = useAfterRefetch({ data: revision, isFetching: pulse.isFetching }, isLast, () => {
    useCuration.setState({ outcome: null });
    void stepHistory("undo");
  });
  if (!isLast) return null;
  return (
    <div className="row tool-outcome" role="status">
      <CircleCheck size={15} className="good" aria-hidden />
      <span className="spacer">{describe(outcome.samples.length)}</span>
      <Button small onClick={() => openReview({ filter: { ids: outcome.samples } })}>
        {text.reviewThem}
      </Button>
      <Button small icon={Undo2} onClick={undo}>
        {text.undo}
      </Button>
    </div>
  );
}
