import { Columns2, GitCompareArrows, Layers, UnfoldVertical } from "lucide-react";
import { useEffect, useRef } from "react";
import type { SampleView } from "../../api";
import { Button, Empty, Tooltip } from "../../components";
import { common, useLocalised, useText } from "../../i18n";
import { showScreen, useOverview } from "../../state";
import { CommandButton } from "../CommandButton";
import { PredictionDiff } from "../diff/PredictionDiff";
import { TextDiff } from "../diff/TextDiff";
import { groupsOf, type Group } from "./groups";
import { RunRow } from "./RunRow";
import { strings } from "./strings";
import type { RunView } from "./useRunView";
import { VerdictDetail } from "./VerdictDetail";
import "./runs.css";

interface PaneProps {
  sample: SampleView;
  view: RunView;
}

/** The run's name, score, NED, tags and actions. */
const OTHER_COLUMNS = 5;

function Heading({ view }: { view: RunView }) {
  const text = useText(strings);
  const localised = useLocalised();
  return (
    <thead>
      <tr>
        <th className="run-name-column">{useText(common).run}</th>
        <th className="run-number">{text.score}</th>
        {useOverview().scheme.dimensions.map(({ id, name, short, asks }, index) => (
          <Tooltip key={id} content={`${localised(name)} — ${localised(asks)}`}>
            <th className="run-mark-column" aria-current={index === view.dimension || undefined}>
              {localised(short)}
            </th>
          </Tooltip>
        ))}
        <th className="run-number">NED</th>
        <th className="run-tags-column">{text.tags}</th>
        <th className="run-actions-column" aria-label={text.actions}>
          <div className="run-actions">
            {view.canCompare && (
              <CommandButton
                command="compare"
                icon={GitCompareArrows}
                aria-pressed={view.comparing}
                onClick={view.toggleComparing}
              />
            )}
            <CommandButton
              command="openAll"
              icon={UnfoldVertical}
              aria-pressed={view.allOpen}
              onClick={view.toggleAllOpen}
            />
            <CommandButton
              command="sideBySide"
              icon={Columns2}
              aria-pressed={view.layout === "side-by-side"}
              onClick={view.toggleSideBySide}
            />
          </div>
        </th>
      </tr>
    </thead>
  );
}

function Comparison({ sample, view, columns }: PaneProps & { columns: number }) {
  const text = useText(strings);
  const [first = "", second = ""] = view.pins;
  const [left = "", right = ""] = view.pins.map((run) => sample.runs[run]?.prediction ?? "");
  return (
    <tbody>
      <tr>
        <td colSpan={columns} className="run-detail run-comparison">
          <div className="diff-frame">
            <div className="diff-bar">
              <span className="diff-legend" aria-label={text.comparing(first, second)}>
                <del>{first}</del> <ins>{second}</ins>
              </span>
              {left === right && <span className="muted">{text.identical}</span>}
            </div>
            <TextDiff
              key={JSON.stringify([sample.id, first])}
              left={left}
              right={right}
              layout={view.layout}
            />
          </div>
        </td>
      </tr>
    </tbody>
  );
}

function GroupRows({
  sample,
  view,
  group,
  columns,
}: PaneProps & { group: Group; columns: number }) {
  const [first] = group;
  const open = group.some(({ run }) => view.isOpen(run));
  const focused = group.find(({ run }) => run === view.run);
  return (
    <tbody>
      {group.map((result) => (
        <RunRow
          key={result.run}
          sample={sample.id}
          result={result}
          twinOf={result === first ? undefined : first.run}
          open={open}
          view={view}
        />
      ))}
      {open && (
        <tr>
          <td key={sample.id} colSpan={columns} className="run-detail">
            {group.map((result) => (
              <VerdictDetail
                key={result.run}
                sample={sample}
                result={result}
                named={group.length > 1}
              />
            ))}
            {first.prediction !== null && (
              <PredictionDiff
                key={first.prediction}
                sample={sample}
                run={first.run}
                prediction={first.prediction}
                focused={focused !== undefined}
                layout={view.layout}
                onUse={() => focused ?? view.point({ run: first.run })}
              />
            )}
          </td>
        </tr>
      )}
    </tbody>
  );
}

export function RunsPane({ sample, view }: PaneProps) {
  const text = useText(strings);
  const scroller = useRef<HTMLElement>(null);
  const columns = useOverview().scheme.dimensions.length + OTHER_COLUMNS;
  const groups = groupsOf(sample, view.runs);

  useEffect(() => scroller.current?.scrollTo({ top: 0 }), [sample.id, view.comparing]);
  useEffect(() => {
    scroller.current
      ?.querySelector(".run-row[aria-current] > th")
      ?.scrollIntoView({ block: "nearest" });
  }, [sample.id, view.run]);

  if (groups.length === 0) {
    return (
      <Empty icon={Layers} title={text.noRuns} hint={text.noRunsHint}>
        <Button onClick={() => showScreen("runs")}>{text.manageRuns}</Button>
      </Empty>
    );
  }
  return (
    <section ref={scroller} className="runs-pane" aria-label={text.runs}>
      <table className="runs-table">
        <Heading view={view} />
        {view.comparing && <Comparison sample={sample} view={view} columns={columns} />}
        {groups.map((group) => (
          <GroupRows
            key={group[0].run}
            sample={sample}
            view={view}
            group={group}
            columns={columns}
          />
        ))}
      </table>
    </section>
  );
}
