import { Check, Equal, MessageSquareText, Pin, Tag, Undo2 } from "lucide-react";
import type { Dimension, RunResult } from "../../../api";
import { Badge, classes, CutInTheMiddle } from "../../../components";
import { common, useLocalised, useSchemeNames, useText } from "../../../i18n";
import { useIsBeingJudged } from "../../../shared/inference/jobs";
import { CommandButton } from "../../../shared/keymap/CommandButton";
import { useOverview } from "../../../state";
import { clearOverride, edit } from "../actions";
import { FaultBadge } from "../prediction/FaultBadge";
import { Reading } from "./AtTheCaret";
import { isOverridden, type NamedResult } from "./groups";
import { strings } from "./strings";
import type { RunView } from "./useRunView";
import { useVerdictDoubt } from "./useVerdictDoubts";

interface MarkProps {
  result: RunResult;
  dimension: Dimension;
  focused: boolean;
  onClick: () => void;
}

function Mark({ result, dimension, focused, onClick }: MarkProps) {
  const text = useText(strings);
  const name = useLocalised()(dimension.name);
  const { none } = useText(common);
  const judged = result.verdict?.dimension_scores[dimension.id];
  const overridden = result.override.dimension_scores[dimension.id];
  const said = [judged, overridden].filter((mark) => mark !== undefined).join("→");
  return (
    <button
      type="button"
      tabIndex={-1}
      className={classes("run-mark", (overridden ?? judged ?? 10) === 10 && "muted")}
      data-dimension={dimension.id}
      aria-label={text.markOf(name, said || none)}
      aria-current={focused || undefined}
      onClick={onClick}
    >
      {overridden === undefined ? (
        (judged ?? "–")
      ) : (
        <>
          {judged !== undefined && <small>{judged}→</small>}
          <b>{overridden}</b>
        </>
      )}
    </button>
  );
}

function Flags({ sample, result, hasMarks }: Pick<RunRowProps, "sample" | "result" | "hasMarks">) {
  const text = useText(strings);
  const localised = useLocalised();
  const doubt = useVerdictDoubt(sample, result.run);
  const isBeingJudged = useIsBeingJudged(sample, result.run);
  if (result.prediction === null && !result.verdict) return <Badge>{text.noPrediction}</Badge>;
  return (
    <>
      {isBeingJudged && <Badge tone="accent">{text.judging}</Badge>}
      <FaultBadge fault={result.fault} />
      {hasMarks && !result.verdict && <Badge>{text.noVerdict}</Badge>}
      {result.verdict && result.severe.length > 0 && (
        <Badge tone="bad" title={text.severeBecause(result.severe.map(localised))}>
          {text.severe}
        </Badge>
      )}
      {result.stale && (
        <Badge tone="warn" title={result.outdated ? text.outdatedBecause : text.staleBecause}>
          {result.outdated ? text.outdated : text.stale}
        </Badge>
      )}
      {result.confirmed && !result.stale && <Badge tone="good">{text.confirmed}</Badge>}
      {isOverridden(result) && <Badge tone="accent">{text.overridden}</Badge>}
      {result.verdict?.needs_human_review && !result.reviewed && (
        <Badge tone="warn">{text.flagged}</Badge>
      )}
      {doubt && !result.verdict?.needs_human_review && (
        <Badge tone="warn" title={doubt.reasons.map(localised).join("\n")}>
          {text.doubtful}
        </Badge>
      )}
      {result.note && <MessageSquareText size={13} className="muted" aria-label={text.hasNote} />}
    </>
  );
}

interface RunRowProps {
  sample: string;
  result: NamedResult;
  /** The run above whose prediction this one repeats. */
  sameAsRun?: string;
  view: RunView;
  /** Without marks, the row shows what the run read at the caret. */
  hasMarks: boolean;
}

export function RunRow({ sample, result, sameAsRun, view, hasMarks }: RunRowProps) {
  const text = useText(strings);
  const names = useSchemeNames();
  const { dimensions } = useOverview().scheme;
  const { run } = result;
  const focused = run === view.run;
  const pinned = view.pins.includes(run);
  const tags = result.error_tags.map(names.tag).join(" · ");
  const editTags = () => view.setFocus({ run, picker: "tags" });

  return (
    <tr
      className="run-row"
      onClick={() => view.setFocus({ run })}
      data-run={run}
      aria-current={focused || undefined}
    >
      <th scope="row">
        <div className="run-name" title={sameAsRun ? `${run}\n${text.sameAs(sameAsRun)}` : run}>
          {sameAsRun && <Equal size={14} className="muted" aria-label={text.sameAs(sameAsRun)} />}
          <CutInTheMiddle text={run} />
        </div>
      </th>
      {hasMarks && <td className="run-number run-score">{result.score?.toFixed(1) ?? "–"}</td>}
      {(hasMarks ? dimensions : []).map((dimension, index) => (
        <td key={dimension.id}>
          <Mark
            result={result}
            dimension={dimension}
            focused={focused && index === view.dimension}
            onClick={() => view.setFocus({ run, dimension: index, picker: "mark" })}
          />
        </td>
      ))}
      <td className="run-number muted">{result.ned?.toFixed(3) ?? "–"}</td>
      <td colSpan={2}>
        <div className="run-end">
          {!hasMarks &&
            (result.prediction === null ? <span className="spacer" /> : <Reading run={run} />)}
          <div className="run-tags" onClick={editTags}>
            <Flags sample={sample} result={result} hasMarks={hasMarks} />
            <span className="truncate muted" title={tags}>
              {tags}
            </span>
          </div>
          <div className="run-actions">
            {(isOverridden(result) || result.confirmed) && (
              <CommandButton
                command="clearOverride"
                icon={Undo2}
                onClick={() => clearOverride(sample, run)}
              />
            )}
            <CommandButton command="tags" icon={Tag} onClick={editTags} />
            {(hasMarks || result.stale) && (
              <CommandButton
                command="confirm"
                icon={Check}
                disabled={!result.verdict && !isOverridden(result) && !result.stale}
                onClick={() => edit(sample, { run, confirm: true })}
              />
            )}
            <CommandButton
              command="pin"
              icon={Pin}
              aria-pressed={pinned}
              onClick={() => view.togglePin(run)}
            />
          </div>
        </div>
      </td>
    </tr>
  );
}
