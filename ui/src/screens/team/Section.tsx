import type { ReactNode } from "react";

interface TableProps {
  /** Every column but the first holds numbers. */
  headings: string[];
  children: ReactNode;
}

export function Table({ headings, children }: TableProps) {
  return (
    <div className="card">
      <table className="table team-table">
        <thead>
          <tr>
            {headings.map((heading, index) => (
              <th key={index}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

export function Section(props: { title: string; hint?: string; children?: ReactNode }) {
  return (
    <section className="team-section">
      <h2>{props.title}</h2>
      {props.hint && <p className="field-hint">{props.hint}</p>}
      {props.children}
    </section>
  );
}
