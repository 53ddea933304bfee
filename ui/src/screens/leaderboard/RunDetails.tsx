import type { Filter, JudgedScore } from "../../api";
import { classes } from "../../components";
import { formatChange, formatCount, useLocalised, useSchemeNames, useText } from "../../i18n";
import { formatPercent, formatScore } from "../../shared/scores/format";
import { useOverview } from "../../state";
import { strings } from "./strings";
import { waterfallSteps } from "./waterfallSteps";

type Open = (filter?: Filter) => void;

/** A bar between two points of a scale from 0 to 100. */
function Bar({ from, to, kind }: { from: number; to: number; kind: string }) {
  const left = Math.max(0, Math.min(from, to));
  const right = Math.max(0, from, to);
  return (
    <span className="bar-track">
      <span
        className="bar"
        data-kind={kind}
        style={{ left: `${left}%`, width: `${right - left}%` }}
      />
    </span>
  );
}

export function Waterfall({ score, open }: { score: JudgedScore; open: Open }) {
  const text = useText(strings);
  const localised = useLocalised();
  return (
    <div className="bars waterfall">
      {waterfallSteps(score).map((step) => {
        const penalty = step.kind === "penalty" ? step.penalty : null;
        const name = step.kind === "penalty" ? localised(step.penalty.name) : text.steps[step.kind];
        const countsTags = (penalty?.filter.tags?.length ?? 0) > 1;
        const isTotal = !penalty && step.kind !== "cap";
        return (
          <button
            key={penalty?.key ?? step.kind}
            type="button"
            className={classes("bar-row", isTotal && "bar-total")}
            onClick={() => open(penalty?.filter)}
          >
            <span className="truncate" title={name}>
              {name}
            </span>
            <span className="muted" title={countsTags ? text.countsTags : undefined}>
              {penalty && formatPercent(penalty.rate_pct)}
            </span>
            <Bar {...step} />
            <span>
              {isTotal ? formatScore(step.to, null) : (formatChange(step.to - step.from) ?? "0.00")}
            </span>
          </button>
        );
      })}
    </div>
  );
}

export function TagCounts({ tags, open }: { tags: [string, number][]; open: Open }) {
  const text = useText(strings);
  const names = useSchemeNames();
  const { scheme } = useOverview();
  if (tags.length === 0) return <p className="muted">{text.noTags}</p>;
  const most = Math.max(...tags.map(([, count]) => count));
  return (
    <div className="bars tag-counts">
      {tags.map(([tag, count]) => {
        const severe = scheme.tags.some((known) => known.id === tag && known.severe);
        return (
          <button
            key={tag}
            type="button"
            className="bar-row"
            data-tag={tag}
            onClick={() => open({ tags: [tag] })}
          >
            <span className="truncate" title={tag}>
              {names.tag(tag)}
            </span>
            <span className="bad">{severe && text.severe}</span>
            <Bar from={0} to={(100 * count) / most} kind={severe ? "penalty" : "count"} />
            <span>{formatCount(count)}</span>
          </button>
        );
      })}
    </div>
  );
}
