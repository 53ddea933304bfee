/** Rows are held by id, so a list that changes underneath never selects another sample. */
export interface Selection {
  selected: ReadonlySet<string>;
  /** Where a range starts, and what was selected before it. */
  anchor: { id: string; base: ReadonlySet<string> } | null;
}

export const NOTHING: Selection = { selected: new Set(), anchor: null };

export function selectAll(ids: readonly string[]): Selection {
  return { selected: new Set(ids), anchor: null };
}

export function toggle({ selected }: Selection, id: string): Selection {
  const next = new Set(selected);
  if (!next.delete(id)) next.add(id);
  return { selected: next, anchor: { id, base: next } };
}

/** Selects from the anchor (else from `from`) to `to`, replacing the range made before. */
export function extend(
  selection: Selection,
  ids: readonly string[],
  from: string,
  to: string,
): Selection {
  const anchor =
    selection.anchor && ids.includes(selection.anchor.id)
      ? selection.anchor
      : { id: from, base: selection.selected };
  const ends = [ids.indexOf(anchor.id), ids.indexOf(to)];
  const range = ids.slice(Math.min(...ends), Math.max(...ends) + 1);
  return { selected: new Set([...anchor.base, ...range]), anchor };
}
