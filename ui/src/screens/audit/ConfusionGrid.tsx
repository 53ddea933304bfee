import type { CSSProperties } from "react";

interface ConfusionGridProps {
  /** A row for each mark of the first side, and a column for each of the second. */
  counts: number[][];
  sides: [string, string];
}

export function ConfusionGrid({ counts, sides }: ConfusionGridProps) {
  const most = Math.max(1, ...counts.flat());
  return (
    <table className="confusion-grid">
      <caption>
        {sides[0]} ↓ · {sides[1]} →
      </caption>
      <thead>
        <tr>
          <td />
          {counts.map((_, mark) => (
            <th key={mark} scope="col">
              {mark}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {counts.map((row, mark) => (
          <tr key={mark}>
            <th scope="row">{mark}</th>
            {row.map((count, given) => (
              <td
                key={given}
                data-agreed={given === mark || undefined}
                style={{ "--heat": Math.sqrt(count / most) } as CSSProperties}
              >
                {count || ""}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
