import type { Alpha, PairAgreement, Team } from "../../api";
import { Button } from "../../components";
import { formatCount, useLocalised, useSchemeNames, useText } from "../../i18n";
import { openReview, useOverview } from "../../state";
import { Section, Table } from "./Section";
import { strings } from "./strings";

function Pairs({ pairs }: { pairs: PairAgreement[] }) {
  const text = useText(strings).labels;
  if (pairs.length === 0) return <Section title={text.title} hint={text.none} />;
  return (
    <Section title={text.title} hint={text.hint}>
      <Table headings={[text.pair, text.both, text.identical, text.ned, text.differing]}>
        {pairs.map(({ names, samples, identical, mean_ned, differing }) => (
          <tr key={JSON.stringify(names)} className="team-pair">
            <th scope="row">{names.join(" · ")}</th>
            <td>{formatCount(samples)}</td>
            <td>{formatCount(identical)}</td>
            <td>{mean_ned.toFixed(4)}</td>
            <td>
              <Button
                small
                disabled={differing.length === 0}
                onClick={() =>
                  openReview({ queue: "all", filter: { ids: differing } }, differing[0])
                }
              >
                {text.review(differing.length)}
              </Button>
            </td>
          </tr>
        ))}
      </Table>
    </Section>
  );
}

interface AlphasProps {
  heading: string;
  all: Alpha;
  each: Alpha[];
  nameOf: (id: string) => string;
}

function Alphas({ heading, all, each, nameOf }: AlphasProps) {
  const text = useText(strings).verdicts;
  const row = (name: string, { id, units, alpha }: Alpha, className?: string) => (
    <tr key={id} className={className}>
      <th scope="row">{name}</th>
      <td>{formatCount(units)}</td>
      <td title={alpha === null ? text.undefined : undefined}>{alpha?.toFixed(2) ?? "–"}</td>
    </tr>
  );
  if (all.units === 0) return null;
  return (
    <Table headings={[heading, text.units, "α"]}>
      {row(text.all, all, "team-total")}
      {each.filter(({ units }) => units > 0).map((alpha) => row(nameOf(alpha.id), alpha))}
    </Table>
  );
}

export function Agreement({ team }: { team: Team }) {
  const text = useText(strings).verdicts;
  const { dimensions } = useOverview().scheme;
  const localised = useLocalised();
  const names = useSchemeNames();
  const dimensionName = (id: string) => {
    const found = dimensions.find((dimension) => dimension.id === id);
    return found ? localised(found.name) : id;
  };
  const isMarked = team.all_marks.units + team.all_tags.units > 0;
  return (
    <>
      <Pairs pairs={team.pairs} />
      <Section title={text.title} hint={isMarked ? text.hint : text.none}>
        <div className="team-alphas">
          <Alphas
            heading={text.dimension}
            all={team.all_marks}
            each={team.marks}
            nameOf={dimensionName}
          />
          <Alphas
            heading={text.tag}
            all={team.all_tags}
            each={team.tags.filter(({ alpha }) => alpha !== null)}
            nameOf={names.tag}
          />
        </div>
      </Section>
    </>
  );
}
