import { formatCount } from "../i18n";

/** A row of headline counts, each under its name. */
export function Figures({ figures }: { figures: [name: string, count: number][] }) {
  return (
    <dl className="figures">
      {figures.map(([name, count]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{formatCount(count)}</dd>
        </div>
      ))}
    </dl>
  );
}
