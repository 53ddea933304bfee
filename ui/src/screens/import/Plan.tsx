import { useState } from "react";
import type { PlanRole, PlanRow } from "../../api";
import { Button, Select } from "../../components";
import { formatCount, useLocalised, useText } from "../../i18n";
import { Reason } from "../../shared/editor/Reason";
import { planStrings } from "./planStrings";

/** With more runs than this, the others are shown on request. */
const RUNS_SHOWN = 4;

interface PlanProps {
  plan: PlanRow[];
  busy: boolean;
  onChoose: (path: string, role: PlanRole) => void;
}

/** Each part of a folder with its role, which can be changed. */
export function Plan({ plan, busy, onChoose }: PlanProps) {
  const text = useText(planStrings);
  const [showsAll, setShowsAll] = useState(false);
  const runs = plan.filter(({ role }) => role === "run");
  const folded = showsAll || runs.length <= RUNS_SHOWN + 1 ? [] : runs.slice(RUNS_SHOWN);
  const shown = plan.filter((row) => row === folded[0] || !folded.includes(row));
  return (
    <div className="card plan">
      <table className="table" aria-label={text.plan}>
        <thead>
          <tr>
            <th>{text.part}</th>
            <th className="number">{text.images}</th>
            <th>{text.role}</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((row) =>
            row === folded[0] ? (
              <tr key="more">
                <td colSpan={3}>
                  <Button small variant="ghost" onClick={() => setShowsAll(true)}>
                    {text.more(folded.length)}
                  </Button>
                </td>
              </tr>
            ) : (
              <Part key={`${row.role} ${row.path}`} row={row} busy={busy} onChoose={onChoose} />
            ),
          )}
        </tbody>
      </table>
    </div>
  );
}

function Part({ row, busy, onChoose }: Omit<PlanProps, "plan"> & { row: PlanRow }) {
  const text = useText(planStrings);
  const localised = useLocalised();
  const { path, role, count, example, evidence, choices } = row;
  return (
    <tr data-part={path} data-role={role}>
      <th scope="row">
        <div className="truncate mono" title={path}>
          {path}
        </div>
        <div className="muted">
          <Reason>{localised(evidence)}</Reason>
          {example && example !== path && ` · ${text.example(example)}`}
        </div>
      </th>
      <td className="number">{count === null ? "" : formatCount(count)}</td>
      <td>
        {choices.length > 1 ? (
          <Select
            small
            label={text.roleOf(path)}
            disabled={busy}
            value={role}
            options={choices.map((value) => ({ value, label: text.roles[value] }))}
            onChange={(chosen) => onChoose(path, chosen)}
          />
        ) : (
          text.roles[role]
        )}
      </td>
    </tr>
  );
}
