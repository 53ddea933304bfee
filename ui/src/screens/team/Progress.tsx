import type { Annotator } from "../../api";
import { ProgressBar } from "../../components";
import { formatCount, formatTime, useText } from "../../i18n";
import { useLocale } from "../../state";
import { Section, Table } from "./Section";
import { strings } from "./strings";

const COUNTS = ["reviewed", "labels", "verdicts", "edits"] as const;

function Row({ annotator }: { annotator: Annotator }) {
  const text = useText(strings).progress;
  const locale = useLocale();
  const { name, assigned, assigned_done: done, last_time } = annotator;
  return (
    <tr data-annotator={name}>
      <th scope="row">{name}</th>
      <td>
        {assigned > 0 ? (
          <div className="row">
            {text.done(done, assigned)}
            <ProgressBar percent={(100 * done) / assigned} label={`${text.share}: ${name}`} />
          </div>
        ) : (
          <span className="muted">–</span>
        )}
      </td>
      {COUNTS.map((count) => (
        <td key={count}>{formatCount(annotator[count])}</td>
      ))}
      <td className="muted">{last_time ? formatTime(last_time, locale) : "–"}</td>
    </tr>
  );
}

export function Progress({ annotators }: { annotators: Annotator[] }) {
  const text = useText(strings).progress;
  if (annotators.length === 0) return <Section title={text.title} hint={text.nobody} />;
  return (
    <Section title={text.title}>
      <Table headings={[text.name, text.share, ...COUNTS.map((count) => text[count]), text.last]}>
        {annotators.map((annotator) => (
          <Row key={annotator.name} annotator={annotator} />
        ))}
      </Table>
    </Section>
  );
}
