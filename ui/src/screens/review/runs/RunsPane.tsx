import { Columns2, GitCompareArrows, UnfoldVertical } from "lucide-react";
import { memo } from "react";
import type { SampleView } from "../../../api";
import { Tooltip } from "../../../components";
import { common, shortName, useLocalised, useText } from "../../../i18n";
import { CommandButton } from "../../../shared/keymap/CommandButton";
import { useHasJudge, useOverview } from "../../../state";
import { AtTheCaret, CommonReadings } from "./AtTheCaret";
import { groupsOf, isMarked } from "./groups";
import { RunDetails } from "./RunDetails";
import { RunRow } from "./RunRow";
import { ScoresScroller } from "./ScoresScroller";
import { strings } from "./strings";
import type { RunView } from "./useRunView";

interface PaneProps {
  sample: SampleView;
  view: RunView;
}

/** With more runs than this, their readings are counted above the table. */
const FEW_RUNS = 8;

function Heading({ view, hasMarks }: { view: RunView; hasMarks: boolean }) {
  const text = useText(strings);
  const localised = useLocalised();
  const { dimensions } = useOverview().scheme;
  return (
    <thead>
      <tr>
        <th className="run-name-column">{useText(common).run}</th>
        {hasMarks && <th className="run-number">{text.score}</th>}
        {(hasMarks ? dimensions : []).map((dimension, index) => (
          <Tooltip
            key={dimension.id}
            content={`${localised(dimension.name)} — ${localised(dimension.asks)}`}
          >
            <th className="run-mark-column" aria-current={index === view.dimension || undefined}>
              {shortName(dimension)}
            </th>
          </Tooltip>
        ))}
        <th className="run-number">NED</th>
        <th className="run-tags-column">{hasMarks ? text.tags : text.atTheCaret}</th>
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
  const hasMarks = useHasJudge() || groups.flat().some(isMarked);
  const hasMany = view.runs.length > FEW_RUNS;
  const scores = (
    <>
      {hasMany && <CommonReadings onChoose={(run) => view.setFocus({ run })} />}
      <ScoresScroller sample={sample.id} run={view.run}>
        <table className="runs-table" data-marks={hasMarks}>
          <Heading view={view} hasMarks={hasMarks} />
          {groups.map((group) => (
            <tbody key={group[0].run}>
              {group.map((result, index) => (
                <RunRow
                  key={result.run}
                  sample={sample.id}
                  result={result}
                  sameAsRun={index > 0 ? group[0].run : undefined}
                  view={view}
                  hasMarks={hasMarks}
                />
              ))}
            </tbody>
          ))}
        </table>
      </ScoresScroller>
    </>
  );
  return (
    <section className="pane runs-pane" aria-label={text.runs}>
      {hasMarks && !hasMany ? (
        scores
      ) : (
        <AtTheCaret key={sample.id} sample={sample}>
          {scores}
        </AtTheCaret>
      )}
      <RunDetails sample={sample} view={view} groups={groups} />
    </section>
  );
});
