import type { BlindItem, Revealed } from "../../api";
import { createWorkspaceStore } from "../../state";

export interface Draft {
  marks: Record<string, number>;
  tags: string[];
  /** The index of the dimension that the next digit marks. */
  cursor: number;
}

export const NO_DRAFT: Draft = { marks: {}, tags: [], cursor: 0 };

interface AuditState {
  /** By the item's key. They outlive the answer, so that an undo brings the marks back to be changed. */
  drafts: Record<string, Draft>;
  /** The answers on the sample that was last marked. */
  revealed: { sample: string; answers: Revealed[] };
}

export const useAudit = createWorkspaceStore<AuditState>({
  drafts: {},
  revealed: { sample: "", answers: [] },
});

export const draftOf = ({ key }: BlindItem) => useAudit.getState().drafts[key] ?? NO_DRAFT;

export function changeDraft(item: BlindItem, change: (draft: Draft) => Partial<Draft>): void {
  const draft = draftOf(item);
  useAudit.setState(({ drafts }) => ({
    drafts: { ...drafts, [item.key]: { ...draft, ...change(draft) } },
  }));
}
