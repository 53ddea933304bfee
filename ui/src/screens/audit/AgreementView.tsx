import { useState } from "react";
import type { ReactNode } from "react";
import type { FlagAgreement, JudgeAgreement, VerdictAgreement } from "../../api";
import {
  common,
  formatCount,
  formatDecimal,
  formatFraction,
  formatSigned,
  useLocalised,
  useSchemeNames,
  useText,
} from "../../i18n";
import { useOverview } from "../../state";
import { ConfusionGrid } from "./ConfusionGrid";
import { strings } from "./strings";

interface Row {
  key: string;
  name: ReactNode;
  figures: string[];
  current?: boolean;
}

/** Each heading may come with a hint. */
function FigureTable({
  title,
  headings,
  rows,
}: {
  title: string;
  headings: (readonly string[])[];
  rows: Row[];
}) {
  if (rows.length === 0) return null;
  return (
    <div className="card">
      <table className="table audit-table">
        <thead>
          <tr>
            <th>{title}</th>
            {headings.map(([heading, hint]) => (
              <th key={heading} className="number" title={hint}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ key, name, figures, current }) => (
            <tr key={key} aria-current={current}>
              <th scope="row">{name}</th>
              {figures.map((figure, index) => (
                <td key={index} className="number">
                  {figure}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function useVerdictFigures() {
  const { measures } = useText(strings);
  const { count, bias, error, kappa, severePrecision, severeRecall } = measures;
  return {
    headings: [count, bias, error, kappa, severePrecision, severeRecall],
    figures: (it: VerdictAgreement) => [
      formatCount(it.count),
      formatSigned(it.bias, 1),
      formatDecimal(it.mean_error, 1),
      formatDecimal(it.kappa),
      formatFraction(it.severe.precision),
      formatFraction(it.severe.recall),
    ],
  };
}

export function VerdictTable({
  title,
  rows,
}: {
  title: string;
  rows: [string, VerdictAgreement][];
}) {
  const { headings, figures } = useVerdictFigures();
  const shown = rows.map(([name, it]) => ({ key: name, name, figures: figures(it) }));
  return <FigureTable title={title} headings={headings} rows={shown} />;
}

interface AgreementViewProps {
  agreement: JudgeAgreement;
  /** The names of the reference and of the judge. */
  sides: [string, string];
  /** Further tables. */
  children?: ReactNode;
}

export function AgreementView({ agreement, sides, children }: AgreementViewProps) {
  const text = useText(strings);
  const { measures } = text;
  const words = useText(common);
  const names = useSchemeNames();
  const localised = useLocalised();
  const { dimensions } = useOverview().scheme;
  const [chosen, setChosen] = useState(dimensions[0]?.id ?? "");
  const { headings, figures } = useVerdictFigures();
  const overall = figures(agreement.overall);
  const confusion = agreement.dimensions[chosen]?.confusion;

  const marks = dimensions.flatMap(({ id, name }): Row[] => {
    const it = agreement.dimensions[id];
    const choice = (
      <button type="button" className="link" title={text.showMatrix} onClick={() => setChosen(id)}>
        {localised(name)}
      </button>
    );
    if (!it) return [];
    const shown = [formatSigned(it.bias), formatDecimal(it.mean_error), formatDecimal(it.kappa)];
    return [{ key: id, name: choice, figures: shown, current: id === chosen }];
  });
  const flag = (key: string, name: ReactNode, it: FlagAgreement): Row => ({
    key,
    name,
    figures: [
      ...[it.both, it.only_reference, it.only_judge].map(formatCount),
      formatFraction(it.precision),
      formatFraction(it.recall),
      formatDecimal(it.kappa),
    ],
  });
  return (
    <>
      <dl className="figures">
        {headings.map(([name, hint], index) => (
          <div key={name} title={hint}>
            <dt>{name}</dt>
            <dd>{overall[index]}</dd>
          </div>
        ))}
      </dl>
      <div className="audit-dimensions">
        <FigureTable
          title={text.dimension}
          headings={[measures.bias, measures.error, measures.kappa]}
          rows={marks}
        />
        {confusion && <ConfusionGrid counts={confusion} sides={sides} />}
      </div>
      {children}
      <FigureTable
        title={text.tag}
        headings={[
          [text.both],
          ...sides.map((side) => [text.only(side)]),
          measures.precision,
          measures.recall,
          measures.kappa,
        ]}
        rows={[
          flag("", <b>{text.severe}</b>, agreement.overall.severe),
          ...Object.entries(agreement.tags).map(([tag, it]) => flag(tag, names.tag(tag), it)),
        ]}
      />
      <VerdictTable
        title={words.category}
        rows={Object.entries(agreement.categories).map(([id, it]) => [names.category(id), it])}
      />
    </>
  );
}
