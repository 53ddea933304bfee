// The sheet's rows. Those that have been on screen keep their places, whatever is answered. The rest
// are replaced by core's latest ranking, so that it follows the answers and takes in new doubts.

import type { DoubtState, ListedDoubt, SheetRow } from "../../../api";

export interface Row extends SheetRow {
  key: string;
  /** False for a group whose doubts have not all been read yet. */
  isWhole: boolean;
}

/** By `idOf`. A doubt that has no entry is open. */
export type States = ReadonlyMap<string, DoubtState>;

/** The same for a doubt before and after an edit elsewhere in its text. */
const nameOf = ({ sample, region, key }: ListedDoubt) => JSON.stringify([sample, region, key]);

export const idOf = (doubt: ListedDoubt) => `${nameOf(doubt)} ${doubt.text_hash} ${doubt.from}`;

export const stateOf = (doubt: ListedDoubt, states: States) => states.get(idOf(doubt)) ?? "open";

export const openDoubts = ({ doubts }: SheetRow, states: States) =>
  doubts.filter((doubt) => stateOf(doubt, states) === "open");

export const isOpen = (row: SheetRow, states: States) => openDoubts(row, states).length > 0;

const rowName = ({ group_id, doubts }: SheetRow) => group_id ?? doubts.map(nameOf).join();

let lastKey = 0;

/** The first `seen` rows, and below them the rows of `ranked` that are not among their open ones. */
export function withRanking(rows: Row[], seen: number, states: States, ranked: SheetRow[]): Row[] {
  const kept = rows.slice(0, seen);
  const shown = new Set(kept.filter((row) => isOpen(row, states)).map(rowName));
  const byName = new Map<string, SheetRow[]>();
  for (const row of ranked) byName.set(rowName(row), [...(byName.get(rowName(row)) ?? []), row]);
  // A single doubt takes its latest probability and surroundings, unless its text has it twice.
  const updated = (row: Row): Row => {
    const [latest, twin] = byName.get(rowName(row)) ?? [];
    return latest && !twin && row.group_id === null && isOpen(row, states)
      ? { ...row, ...latest }
      : row;
  };
  const added = ranked
    .filter((row) => !shown.has(rowName(row)))
    .map((row) => ({ ...row, key: String(++lastKey), isWhole: row.group_id === null }));
  return [...kept.map(updated), ...added];
}
