import { Columns2, GitCompareArrows, UnfoldVertical } from "lucide-react";
import { memo } from "react";
import type { SampleView } from "../../../api";
import { Tooltip } from "../../../components";
import { common, useLocalised, useText } from "../../../i18n";
import { CommandButton } from "../../../shared/keymap/CommandButton";
import { useOverview } from "../../../state";
import { groupsOf } from "./groups";
import { NoRuns } from "./NoRuns";
import { RunDetails } from "./RunDetails";
import { RunRow } from "./RunRow";
import { ScoresScroller } from "./ScoresScroller";
import { strings } from "./strings";
import type { RunView } from "./useRunView";

interface PaneProps {
  sample: SampleView;
  view: RunView;
}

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

export const RunsPane = memo(function RunsPane({ sample, view }: PaneProps) {
  const text = useText(strings);
  const groups = groupsOf(sample, view.runs);
  if (groups.length === 0) return <NoRuns hint={text.noRunsHint} />;
  return (
    <section className="pane runs-pane" aria-label={text.runs}>
      <ScoresScroller sample={sample.id} run={view.run}>
        <table className="runs-table">
          <Heading view={view} />
          {groups.map((group) => (
            <tbody key={group[0].run}>
              {group.map((result, index) => (
                <RunRow
                  key={result.run}
                  sample={sample.id}
                  result={result}
                  sameAsRun={index > 0 ? group[0].run : undefined}
                  view={view}
                />
              ))}
            </tbody>
          ))}
        </table>
      </ScoresScroller>
      <RunDetails sample={sample} view={view} groups={groups} />
    </section>
  );
});
