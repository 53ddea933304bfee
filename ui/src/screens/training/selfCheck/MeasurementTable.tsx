import type { Flagged, Measurement } from "../../../api";
import { IntervalBar } from "../../../components";
import { formatFraction, useLocalised, useText } from "../../../i18n";

import { strings } from "./strings";

interface RowProps {
  element?: string;
  what: string;
  kind: "caught" | "damage" | "alarms";
  of: Flagged;
}

function Row({ element, what, kind, of: { asked, flagged, named, share: rate } }: RowProps) {
  return (
    <tr data-kind={kind}>
      <th scope="row">{element}</th>
      <td>{what}</td>
      <td className="number">{`${flagged} / ${asked}`}</td>
      <td className="number">{formatFraction(rate?.estimate ?? null)}</td>
      <td>
        <IntervalBar interval={rate} scale={[0, 1]} />
      </td>
      <td className="number muted">
        {rate && `${formatFraction(rate.low)} – ${formatFraction(rate.high)}`}
      </td>
      <td className="number">{kind !== "alarms" && named}</td>
    </tr>
  );
}

export function MeasurementTable({ measurement }: { measurement: Measurement }) {
  const text = useText(strings);
  const localised = useLocalised();
  const all = { ...measurement, element: "all" as const, damages: [] };
  const groups = [...(measurement.elements.length > 1 ? [all] : []), ...measurement.elements];
  return (
    <table className="table measurement">
      <thead>
        <tr>
          <th colSpan={2} aria-hidden />
          <th className="number">{text.flagged}</th>
          <th className="number">{text.share}</th>
          <th className="number" colSpan={2}>
            {text.interval}
          </th>
          <th className="number">{text.named}</th>
        </tr>
      </thead>
      {groups.map(({ element, caught, damages, false_alarms }) => (
        <tbody key={element}>
          <Row element={text.elements[element]} what={text.caught} kind="caught" of={caught} />
          {damages.map((each) => (
            <Row key={each.damage} what={localised(each.name)} kind="damage" of={each.caught} />
          ))}
          <Row what={text.falseAlarms} kind="alarms" of={false_alarms} />
        </tbody>
      ))}
    </table>
  );
}
