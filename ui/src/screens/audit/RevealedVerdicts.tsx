import { shortName, useLocalised, useSchemeNames, useText } from "../../i18n";
import { Reason } from "../../shared/editor/Reason";
import { useOverview } from "../../state";
import { useAudit } from "./state";
import { strings } from "./strings";

/**
 * The judge's verdicts on the last sample. They show only once all of that sample's runs are
 * marked, since they would bias the rest.
 */
export function RevealedVerdicts({ current }: { current: string | null }) {
  const text = useText(strings);
  const localised = useLocalised();
  const names = useSchemeNames();
  const { dimensions } = useOverview().scheme;
  const { sample, answers } = useAudit((state) => state.revealed);
  if (answers.length === 0 || sample === current) return null;
  return (
    <section className="blind-reveal">
      <h3 className="truncate">{text.lastAnswer(sample)}</h3>
      {answers.map(({ run, result: { verdict, dimension_scores: own } }) => (
        <div key={run}>
          <table>
            <thead>
              <tr>
                <th className="truncate" title={run}>
                  {run}
                </th>
                {dimensions.map((dimension) => (
                  <td key={dimension.id}>{shortName(dimension)}</td>
                ))}
              </tr>
            </thead>
            <tbody>
              {[own, verdict?.dimension_scores].map((marks, side) => (
                <tr key={side}>
                  <th>{side === 0 ? text.you : text.judge}</th>
                  {dimensions.map(({ id }) => (
                    <td key={id} data-differs={marks?.[id] !== own?.[id] || undefined}>
                      {marks?.[id]}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
          {verdict && (
            <p className="field-hint">
              <Reason>
                {[...verdict.error_tags.map(names.tag), localised(verdict.reason)]
                  .filter(Boolean)
                  .join(" · ")}
              </Reason>
            </p>
          )}
        </div>
      ))}
    </section>
  );
}
