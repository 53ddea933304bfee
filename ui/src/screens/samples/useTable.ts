import { useMemo, useState } from "react";
import type { Query } from "../../api";
import { openReview, useNavigation } from "../../state";
import { extend, NOTHING, selectAll, toggle } from "./selection";

/** The cursor, the selection and the row being edited. */
export function useTable(query: Query, listed: readonly string[]) {
  const [position, setPosition] = useState({ id: useNavigation.getState().reviewSample, index: 0 });
  const [selection, setSelection] = useState(NOTHING);
  // The list is frozen during editing, because a correction can stop a row from matching the
  // search.
  const [editing, setEditing] = useState<{ id: string; ids: readonly string[] } | null>(null);
  const [shownQuery, setShownQuery] = useState(query);
  if (query !== shownQuery) {
    setShownQuery(query);
    setPosition({ id: null, index: 0 });
    setEditing(null);
    if (query.filter !== shownQuery.filter) setSelection(NOTHING);
  }

  const ids = editing?.ids ?? listed;
  const cursor = useMemo(() => {
    const found = position.id === null ? -1 : ids.indexOf(position.id);
    return found >= 0 ? found : Math.max(0, Math.min(position.index, ids.length - 1));
  }, [ids, position]);
  // Rows that have left the list are out of sight, so no bulk change may reach them.
  const selected = useMemo(
    () => new Set(ids.filter((id) => selection.selected.has(id))),
    [ids, selection.selected],
  );

  /** Does something to the row at `index`, or the nearest there is, and puts the cursor on it. */
  const atRow = (act: (id: string) => void) => (wanted: number) => {
    const index = Math.max(0, Math.min(wanted, ids.length - 1));
    const id = ids[index];
    if (id === undefined) return;
    setPosition({ id, index });
    act(id);
  };
  return {
    ids,
    cursor,
    selected,
    editing: editing?.id ?? null,
    moveTo: atRow(() => setSelection({ ...selection, anchor: null })),
    extendTo: atRow((id) => setSelection(extend(selection, ids, ids[cursor] ?? id, id))),
    toggle: atRow((id) => setSelection(toggle(selection, id))),
    edit: atRow((id) => setEditing({ id, ids })),
    review: atRow((id) => openReview(query, id)),
    stopEditing: (id: string) => setEditing((current) => (current?.id === id ? null : current)),
    selectAll: () => setSelection(selectAll(ids)),
    clearSelection: () => setSelection(NOTHING),
  };
}

export type Table = ReturnType<typeof useTable>;
