import type { Finding } from "../../api";
import { useText } from "../../i18n";
import { toastError } from "../../state";
import { isOpen } from "./findings";
import type { FindingLine } from "./findings";
import { strings } from "./strings";
import { waive } from "./validation";

export const ACTION_KEYS = { relink: "l", accept: "a", waive: "w", withdraw: "u" } as const;
export type ActionId = keyof typeof ACTION_KEYS;

export interface LineAction {
  id: ActionId;
  /** The text on its button. */
  label: string;
  title: string;
  key: string;
  run: () => void;
}

/** An action that waits for the answer to a dialog. */
export interface PendingAction {
  action: Exclude<ActionId, "withdraw">;
  findings: Finding[];
}

/** What can be done about a line. A heading's actions cover all its findings. */
export function useFindingActions(ask: (pendingAction: PendingAction) => void) {
  const text = useText(strings);
  return ({ kind, heading, findings }: FindingLine): LineAction[] => {
    const open = findings.filter(isOpen);
    const subjects: Record<ActionId, Finding[]> = {
      relink: kind === "missing_image" || kind === "changed_image" ? findings : [],
      accept: kind === "changed_image" ? findings : [],
      waive: open,
      withdraw: findings.filter((finding) => !isOpen(finding)),
    };
    return (Object.keys(subjects) as ActionId[])
      .filter((id) => subjects[id].length > 0)
      .map((id) => ({
        id,
        label: text.actions[id][heading ? "all" : "one"],
        title: text.actions[id].title,
        key: ACTION_KEYS[id],
        run: () => {
          if (id === "withdraw") waive(subjects[id], null).catch(toastError);
          else ask({ action: id, findings: subjects[id] });
        },
      }));
  };
}
