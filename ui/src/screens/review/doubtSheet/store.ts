// The state of the sheet of doubts, and reading it from core. It outlives the sheet's view, so that
// opening a sample and coming back loses no place.

import { callCancellable, call, toCallError } from "../../../api";
import type { CallError, DoubtSummary, Filter, ListedDoubt } from "../../../api";
import { whereaboutsTold } from "../../../shared/queue/presence";
import { createWorkspaceStore, toastError } from "../../../state";
import { idOf, isOpen, openDoubts, withRanking, type Row, type States } from "./rows";

/** How many rows are kept ready below the last that was seen. */
const ROWS_AHEAD = 60;
/** How many rows on each side of the cursor, and how many of the last answers, are checked for changes. */
const NEARBY = 30;

export interface Sheet {
  /** What the rows were listed for. Another filter, or other comparison rules, start a new sheet. */
  basis: { filter: Filter; rules: string };
  rows: Row[];
  /** How many rows, from the top, have been on screen. */
  seen: number;
  states: States;
  /** Null until the sheet has first been read. */
  summary: DoubtSummary | null;
  unexamined: number;
  error: CallError | null;
  cursor: number;
  /** In the current group: the index of the doubt that the keys act on, and the ids of those left out. */
  member: number;
  leftOut: ReadonlySet<string>;
  /** The doubt that is being edited in place. */
  editing: ListedDoubt | null;
  /** By `idOf`: what was typed in place of a doubt and its surroundings. */
  typed: ReadonlyMap<string, string>;
  /** The indexes of the rows that were answered, in that order. */
  answered: number[];
}

const EMPTY: Sheet = {
  basis: { filter: {}, rules: "" },
  rows: [],
  seen: 0,
  states: new Map(),
  summary: null,
  unexamined: 0,
  error: null,
  cursor: 0,
  member: 0,
  leftOut: new Set(),
  editing: null,
  typed: new Map(),
  answered: [],
};

export const useSheet = createWorkspaceStore(EMPTY);

let reading = new AbortController();
let unsavedAnswers = 0;

export function startSheet(basis: Sheet["basis"]): void {
  useSheet.setState({ ...EMPTY, basis });
  void reread();
}

export function moveTo(cursor: number): void {
  if (cursor !== useSheet.getState().cursor)
    useSheet.setState({ cursor, member: 0, leftOut: new Set() });
}

export function markSeen(index: number): void {
  const { seen, rows } = useSheet.getState();
  if (index < seen) return;
  useSheet.setState({ seen: index + 1 });
  if (index === rows.length - ROWS_AHEAD / 2) void reread();
}

/** Runs a write of answers. What core said before it ends is out of date, and is not shown. */
export async function whileAnswering(task: (finish: () => void) => void): Promise<void> {
  unsavedAnswers += 1;
  reading.abort();
  await new Promise<void>(task);
  unsavedAnswers -= 1;
  await reread();
}

export const isAnswering = () => unsavedAnswers > 0;

export function stopReading(): void {
  reading.abort();
}

/** The doubts whose states can have changed in a way that shows. */
function watchedDoubts({ rows, cursor, answered }: Sheet): ListedDoubt[] {
  const near = rows.slice(Math.max(0, cursor - NEARBY), cursor + NEARBY);
  const recent = answered.slice(-NEARBY).flatMap((index) => rows[index] ?? []);
  return [...new Set([...near, ...recent])].flatMap((row) => row.doubts);
}

/** Takes in the states that core gave. If an answer was undone, the cursor goes back to its row. */
function showStates(states: States) {
  const { rows, answered, states: before } = useSheet.getState();
  const isUndone = (index: number) => {
    const row = rows[index];
    return !!row && openDoubts(row, states).length > openDoubts(row, before).length;
  };
  const undone = answered.find(isUndone);
  useSheet.setState({ states });
  if (undone !== undefined) moveTo(undone);
}

let latestRead: Promise<void> = Promise.resolve();
let readsUnderWay = 0;

export const isReading = () => readsUnderWay > 0;

/** Resolves once the sheet shows the workspace as it is now, or is being answered again. */
export async function reread(): Promise<void> {
  reading.abort();
  reading = new AbortController();
  if (!isAnswering()) latestRead = read(reading.signal);
  for (let awaited; awaited !== latestRead;) await (awaited = latestRead);
}

async function read(signal: AbortSignal): Promise<void> {
  const sheet = useSheet.getState();
  const isCurrent = () => !signal.aborted && useSheet.getState().basis === sheet.basis;
  readsUnderWay += 1;
  try {
    await whereaboutsTold();
    const doubts = watchedDoubts(sheet);
    const found = await call("doubt_states", doubts);
    if (!isCurrent()) return;
    const states = new Map(sheet.states);
    doubts.forEach((doubt, index) => states.set(idOf(doubt), found[index] ?? "open"));
    showStates(states);

    const skipped = sheet.rows.slice(0, sheet.seen).filter((row) => isOpen(row, states)).length;
    const request = { filter: sheet.basis.filter, limit: skipped + ROWS_AHEAD };
    const {
      rows: ranked,
      summary,
      unexamined,
    } = await callCancellable("doubt_sheet", request, signal);
    if (!isCurrent()) return;
    useSheet.setState(({ rows, seen, cursor }) => ({
      rows: withRanking(rows, Math.max(seen, cursor + 1), states, ranked),
      summary,
      unexamined,
      error: null,
    }));
  } catch (error) {
    if (isCurrent()) useSheet.setState({ error: toCallError(error) });
  } finally {
    readsUnderWay -= 1;
  }
}

/** Reads the rest of a group's doubts. */
export async function completeGroup({ key, group_id }: Row): Promise<void> {
  if (group_id === null) return;
  const { filter } = useSheet.getState().basis;
  const all = await call("doubt_group", { group_id, filter }).catch(toastError);
  const complete = (row: Row): Row => {
    const doubts = all?.length ? all : row.doubts;
    return { ...row, doubts, size: doubts.length, isWhole: true };
  };
  useSheet.setState(({ rows }) => ({
    rows: rows.map((row) => (row.key === key && !row.isWhole ? complete(row) : row)),
  }));
}
