import type { Estimate, GoldRanking, Judge, RankedJudge, ScoreAgreement } from "../../api";
import { Badge, IntervalBar } from "../../components";
import { formatCount, formatDecimal, formatSigned, judgeName, useText } from "../../i18n";
import { strings } from "./strings";

const FIGURES = ["kappa", "rank_correlation", "mean_error", "bias"] as const;
const FORMATS: Record<(typeof FIGURES)[number], (value: number) => string> = {
  kappa: (value) => formatDecimal(value, 2),
  rank_correlation: (value) => formatDecimal(value, 2),
  mean_error: (value) => formatDecimal(value, 1),
  bias: (value) => formatSigned(value, 1),
};

/** What identifies a judge's row. */
export const keyOf = (judge: Judge) =>
  JSON.stringify([judge.model, judge.prompt_version, judge.reasoning]);
/** The key of the people's row. */
export const PEOPLE = "people";

export function WithInterval({
  value,
  format,
}: {
  value: Estimate | null;
  format: (value: number) => string;
}) {
  if (!value) return <span className="muted">–</span>;
  return (
    <>
      <b>{format(value.estimate)}</b>{" "}
      <small className="muted">
        {format(value.low)} … {format(value.high)}
      </small>
    </>
  );
}

function Figures({ agreement, scale }: { agreement: ScoreAgreement; scale: number[] }) {
  return (
    <>
      <td className="judges-bar">
        <IntervalBar interval={agreement.kappa} scale={scale} />
      </td>
      {FIGURES.map((figure) => (
        <td key={figure} className="number" data-column={figure}>
          <WithInterval value={agreement[figure]} format={FORMATS[figure]} />
        </td>
      ))}
    </>
  );
}

function Rank({ row: { rank, kappa_gap: gap } }: { row: RankedJudge }) {
  const text = useText(strings);
  if (rank === null) return <span title={text.partial}>–</span>;
  return gap && gap.high >= 0 ? <span title={text.close}>{rank} ≈</span> : rank;
}

interface RankingTableProps {
  ranking: GoldRanking;
  chosen: string;
  onChoose: (key: string) => void;
}

export function RankingTable({ ranking: { judges, people }, chosen, onChoose }: RankingTableProps) {
  const text = useText(strings);
  const kappas = [...judges, people].flatMap((each) => each?.agreement.kappa ?? []);
  const scale = kappas.flatMap(({ low, high }) => [low, high]);
  const rowProps = (key: string) => ({
    "aria-current": key === chosen,
    onClick: () => onChoose(key),
  });
  const lacksFigures = judges.some(({ agreement }) => !agreement.bias);
  return (
    <>
      <div className="card">
        <table className="table judges-table">
          <thead>
            <tr>
              <th>{text.rank}</th>
              <th>{text.judge}</th>
              <th className="number">{text.verdicts}</th>
              {FIGURES.map((figure) => (
                <th
                  key={figure}
                  className="number"
                  colSpan={figure === "kappa" ? 2 : 1}
                  title={text.figures[figure][1]}
                >
                  {text.figures[figure][0]}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {judges.map((row) => (
              <tr key={keyOf(row.judge)} {...rowProps(keyOf(row.judge))}>
                <td>
                  <Rank row={row} />
                </td>
                <th scope="row">
                  <button type="button" className="link">
                    {judgeName(row.judge)}
                  </button>
                  {row.primary && (
                    <>
                      {" "}
                      <Badge tone="accent">{text.primary}</Badge>
                    </>
                  )}
                </th>
                <td className="number">{formatCount(row.agreement.count)}</td>
                <Figures agreement={row.agreement} scale={scale} />
              </tr>
            ))}
            {people && (
              <tr className="judges-people" {...rowProps(PEOPLE)}>
                <td />
                <th scope="row">
                  <button type="button" className="link">
                    {text.betweenPeople(people.people)}
                  </button>
                </th>
                <td className="number">{formatCount(people.verdicts)}</td>
                <Figures agreement={{ ...people.agreement, bias: null }} scale={scale} />
              </tr>
            )}
          </tbody>
        </table>
      </div>
      <p className="muted">
        {lacksFigures ? text.tooFew : text.key} {!people && text.onePerson}
      </p>
    </>
  );
}
