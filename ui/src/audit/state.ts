import type { Revealed } from "../api";
import { createWorkspaceStore, showScreen } from "../state";

export interface Draft {
  marks: Record<string, number>;
  tags: string[];
  /** The index of the dimension that the next digit marks. */
  cursor: number;
}

export const NO_DRAFT: Draft = { marks: {}, tags: [], cursor: 0 };

export const useAudit = createWorkspaceStore({
  marking: false,
  /** By the item's key. They outlive the answer, so that an undo brings the marks back to be changed. */
  drafts: {} as Record<string, Draft>,
  /** The answers on the sample that was last marked. */
  revealed: { sample: "", answers: [] as Revealed[] },
});

export function openAudit(marking: boolean): void {
  useAudit.setState({ marking });
  showScreen("audit");
}
