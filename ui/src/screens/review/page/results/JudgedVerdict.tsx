import type { SampleView } from "../../../../api";
import { Select } from "../../../../components";
import { formatDecimal, shortName, useLocalised } from "../../../../i18n";
import { useOverview } from "../../../../state";
import { setMark } from "../../actions";
import type { RunView } from "../../runs/useRunView";
import { useVerdictCommands } from "../../runs/useVerdictCommands";
import { VerdictDetail } from "../../runs/VerdictDetail";

const MARKS = Array.from({ length: 11 }, (_, mark) => ({ value: `${mark}`, label: `${mark}` }));

/** A page's own keys include some of these, so only a table or a formula has them. */
function VerdictKeys({ id, view }: { id: string; view: RunView }) {
  useVerdictCommands(id, view);
  return null;
}

interface JudgedVerdictProps {
  sample: SampleView;
  /** The sample that keys act on. */
  id: string;
  run: string;
  view: RunView;
}

/** A judge's verdict on a page, a table or a formula, with its marks to override. */
export function JudgedVerdict({ sample, id, run, view }: JudgedVerdictProps) {
  const localised = useLocalised();
  const { scheme, runs } = useOverview();
  const result = sample.runs[run];
  const isJudged = runs.some(({ name, judges }) => name === run && judges.some((it) => it.primary));
  if (!result || !isJudged) return null;
  return (
    <div className="judged-verdict">
      {sample.kind !== "page" && <VerdictKeys id={id} view={view} />}
      <div className="row">
        <b data-column="score">{formatDecimal(result.score, 1)}</b>
        {scheme.dimensions.map((dimension) => {
          const mark = result.dimension_scores?.[dimension.id];
          const judged = result.verdict?.dimension_scores[dimension.id];
          return (
            <span key={dimension.id} className="row">
              <span className="muted">{shortName(dimension)}</span>
              {judged !== mark && <s className="muted">{judged}</s>}
              <Select
                small
                label={localised(dimension.name)}
                value={mark === undefined ? null : `${mark}`}
                options={MARKS}
                onChange={(chosen) => setMark(sample.id, run, dimension.id, Number(chosen))}
              />
            </span>
          );
        })}
      </div>
      <VerdictDetail sample={sample} result={{ ...result, run }} named={false} />
    </div>
  );
}
