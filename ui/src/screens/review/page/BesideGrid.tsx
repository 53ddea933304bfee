import type { ReactNode } from "react";
import { Segmented } from "../../../components";
import { useText } from "../../../i18n";
import { useLayout } from "../../../state";
import { strings } from "./results/strings";

const CHOICES = ["runs", "drawn"] as const;
type Choice = (typeof CHOICES)[number];

/** The column beside a table's grid. It shows the runs' tables or the drawn label, since both would be cramped. */
export function BesideGrid(panes: Record<Choice, ReactNode>) {
  const text = useText(strings).besideGrid;
  const [choice, choose] = useLayout<Choice>("table.beside", "runs");
  if (!panes.runs || !panes.drawn) return panes.runs || panes.drawn;
  return (
    <div className="pane beside-grid">
      <Segmented
        label={text.label}
        value={choice}
        options={CHOICES.map((value) => ({ value, label: text[value] }))}
        onChange={choose}
      />
      {panes[choice]}
    </div>
  );
}
