import type { ReactNode } from "react";
import { useOperation } from "../../../api";
import type { ConsensusRequest, VoteMethod } from "../../../api";
import { Button, ErrorCallout, Segmented, Tooltip } from "../../../components";
import { common, useText } from "../../../i18n";
import { focusTool } from "../../../shared/tools/focusTool";
import { useFilterScope } from "../../../shared/tools/useFilterScope";
import { useDebounced } from "../../../state/useDebounced";
import { useBulkChange } from "../bulkChange";
import { useForm } from "../state";
import { strings as curationStrings } from "../strings";
import { useAfterRefetch } from "../useAfterRefetch";
import { useApplyKey } from "../useApplyKey";
import { BorderlineVotes } from "./BorderlineVotes";
import { formatPermille, thresholdOf } from "./confidence";
import { strings } from "./strings";
import { Threshold } from "./Threshold";

const METHODS: VoteMethod[] = ["spans", "whole"];

/** The form for labelling by consensus. `children` go beside the button that applies it. */
export function ConsensusForm({ children }: { children: ReactNode }) {
  const text = useText(strings);
  const { title: group, methods } = useText(curationStrings);
  const words = useText(common);
  const [form, change] = useForm("consensus");
  const { method, permille, filter } = form;
  const debounced = useDebounced(permille);
  const request: ConsensusRequest = { method, filter, threshold: thresholdOf(debounced) };
  const preview = useOperation("preview_consensus", request, { keepPrevious: true });
  const labelling = useBulkChange("consensus", text.done);
  const scope = useFilterScope(filter, (filter) => change({ filter }));

  const votes = preview.isError ? undefined : preview.data;
  const passing = votes?.confidences.filter((each) => each >= thresholdOf(permille)).length ?? 0;
  const unvoted = votes ? votes.unlabelled - votes.confidences.length : 0;
  const isPreviewed = debounced === permille && !preview.isPlaceholderData;
  const isCurrent = isPreviewed && !preview.isFetching;
  const ready = isPreviewed && passing > 0 && !labelling.isPending;
  const apply = useAfterRefetch(preview, ready, () => {
    if (!scope.isReported()) return;
    focusTool();
    labelling.run(request);
  });
  useApplyKey(group, text.apply, ready, apply);

  return (
    <>
      <div className="tool-scope consensus-method">
        <span>{text.method}</span>
        <Segmented
          label={text.method}
          value={method}
          options={METHODS.map((value) => ({ value, label: methods[value] }))}
          onChange={(method) => change({ method })}
        />
        <p className="field-hint">{text.methodHints[method]}</p>
      </div>
      {scope.bar}
      <div className="card consensus-cut">
        <div className="row">
          <h2 className="spacer">
            {text.threshold} {formatPermille(permille)}
          </h2>
          {unvoted > 0 && <span className="muted">{text.unvoted(unvoted)} ·</span>}
          <span className="consensus-passing" role="status">
            {votes ? text.passing(passing, votes.unlabelled) : !preview.isError && words.loading}
          </span>
        </div>
        <Threshold
          confidences={votes?.confidences}
          permille={permille}
          onChange={(permille) => change({ permille })}
        />
      </div>
      <ErrorCallout error={labelling.error ?? preview.error} />
      <div className="row">
        <Tooltip content={text.apply} keys="Mod+Enter">
          <Button name="apply" variant="primary" disabled={!ready} onClick={apply}>
            {passing > 0 ? text.label(passing) : text.apply}
          </Button>
        </Tooltip>
        <span className="spacer" />
        {children}
      </div>
      {votes && (
        <section className="tool-part consensus-examples" aria-busy={!isCurrent}>
          <h2>{text.borderline}</h2>
          <p className="tool-intro">
            {votes.passing > 0
              ? text.borderlineHint
              : votes.confidences.length > 0
                ? text.nonePass
                : text.noneWithin}
          </p>
          <BorderlineVotes drafts={votes.borderline} />
        </section>
      )}
    </>
  );
}
