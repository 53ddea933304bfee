import type { BlindItem, Revealed } from "../../api";
import { createWorkspaceStore } from "../../state";

export interface MarkingForm {
  marks: Record<string, number>;
  tags: string[];
  /** The index of the dimension that the next digit marks. */
  cursor: number;
}

export const EMPTY_FORM: MarkingForm = { marks: {}, tags: [], cursor: 0 };

interface AuditState {
  /**
   * The forms, by their item's key. They are kept after the answer, so that an undo shows the marks
   * again.
   */
  forms: Record<string, MarkingForm>;
  /** The samples that have been answered here. */
  answered: string[];
  /** The answers on the sample that was last marked. */
  revealed: { sample: string; answers: Revealed[] };
}

export const useAudit = createWorkspaceStore<AuditState>({
  forms: {},
  answered: [],
  revealed: { sample: "", answers: [] },
});

export const formOf = ({ key }: BlindItem) => useAudit.getState().forms[key] ?? EMPTY_FORM;

export function changeForm(
  item: BlindItem,
  change: (form: MarkingForm) => Partial<MarkingForm>,
): void {
  const form = formOf(item);
  useAudit.setState(({ forms }) => ({
    forms: { ...forms, [item.key]: { ...form, ...change(form) } },
  }));
}
