import { ChevronLeft, ChevronRight, EyeOff } from "lucide-react";
import { useLocalised, useText } from "../../../i18n";
import { CommandButton } from "../../../shared/keymap/CommandButton";
import { useNavigation } from "../../../state";
import { strings } from "./strings";
import type { LabelDoubts } from "./useLabelDoubts";

/** Where the reviewer is among the doubts, for the label pane's heading. */
export function DoubtsBar({ doubts, blind }: { doubts: LabelDoubts; blind: boolean }) {
  const text = useText(strings);
  const localised = useLocalised();
  const inSuspects = useNavigation((state) => state.reviewQuery.queue === "suspects");
  const count = doubts.latest?.doubts.length;
  if (blind) {
    return (
      <span className="doubts-bar muted">
        <EyeOff size={13} aria-hidden />
        <span className="truncate">{text.hidden}</span>
      </span>
    );
  }
  if (doubts.error) {
    return (
      <span className="doubts-bar bad" title={localised(doubts.error.localised)}>
        {text.failed}
      </span>
    );
  }
  if (count === undefined || (count === 0 && (!inSuspects || doubts.hasFinding))) return null;
  return (
    <span className="doubts-bar">
      <span className={count > 0 ? "truncate warn" : "truncate muted"} role="status">
        {count > 0 ? text.position(doubts.index + 1, count) : text.none}
      </span>
      {count > 1 && (
        <CommandButton command="previousDoubt" icon={ChevronLeft} onClick={doubts.previous} />
      )}
      <CommandButton command="nextDoubt" icon={ChevronRight} onClick={doubts.next} />
    </span>
  );
}
