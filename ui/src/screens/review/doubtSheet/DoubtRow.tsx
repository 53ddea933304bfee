import { Check, X } from "lucide-react";
import { memo, useLayoutEffect } from "react";
import type { DoubtState, ListedDoubt } from "../../../api";
import { Badge } from "../../../components";
import { useLocalised, useText } from "../../../i18n";
import { VisibleText } from "../../../shared/editor";
import { Reason } from "../../../shared/editor/Reason";
import { ChangeView } from "../doubts/ChangeView";
import { openSample } from "./answers";
import { DoubtCrop } from "./DoubtCrop";
import { EditInPlace } from "./EditInPlace";
import { idOf, stateOf, type Row } from "./rows";
import { markSeen, useSheet } from "./store";
import { strings } from "./strings";

export const ROW_HEIGHT = 56;
const CROP_HEIGHT = 48;
const CROP_WIDTH = 372;
const GROUP_CROPS = 3;

/** A probability in percent. It is never shown as 0 or 100, since nothing here is certain. */
export const percent = (probability: number) =>
  `${Math.min(99, Math.max(1, Math.round(100 * probability)))}%`;

export function StateMark({ state, count }: { state: DoubtState; count?: number }) {
  const { states } = useText(strings);
  return (
    <span className={state === "corrected" ? "good" : "muted"} data-state={state}>
      {state === "corrected" && <Check size={13} aria-hidden />}
      {state === "dismissed" && <X size={13} aria-hidden />}
      {count} {states[state]}
    </span>
  );
}

/** The row shows the change, so for a doubt that runs or the image raised it is enough to say who. */
function Why({ doubt: { kind, runs, of, seen, alternative, reason } }: { doubt: ListedDoubt }) {
  const text = useText(strings);
  const localised = useLocalised();
  const isReading = (kind === "text" || kind === "misread") && alternative !== null;
  if (!isReading || (runs.length === 0 && seen !== true))
    return <Reason>{localised(reason)}</Reason>;
  return [runs.length > 0 && text.votes(runs.length, of), seen !== null && text.image(seen)]
    .filter(Boolean)
    .join(" · ");
}

interface OutcomeProps {
  row: Row;
  first: ListedDoubt;
  states: DoubtState[];
  /** Whether it was answered here. If not, its words may have been changed to anything. */
  isAnswered: boolean;
}

/** The probability while the row is open, and then what became of it. */
function Outcome({ row, first, states, isAnswered }: OutcomeProps) {
  const text = useText(strings);
  const kinds = [...new Set(states)];
  if (kinds.join() === "corrected" && !isAnswered)
    return <span className="muted">{text.edited}</span>;
  if (kinds.join() === "open") return <b title={text.probability}>{percent(first.probability)}</b>;
  const count = (kind: DoubtState) => states.filter((state) => state === kind).length;
  return kinds.map((kind) => (
    <StateMark key={kind} state={kind} count={row.group_id === null ? undefined : count(kind)} />
  ));
}

export const DoubtRow = memo(function DoubtRow({ row, index }: { row: Row; index: number }) {
  const text = useText(strings);
  const joined = useSheet(({ states }) => row.doubts.map((it) => stateOf(it, states)).join());
  const editing = useSheet((sheet) => (sheet.cursor === index ? sheet.editing : null));
  const isAnswered = useSheet(({ answered }) => answered.includes(index));
  const [first] = row.doubts;
  const typed = useSheet((sheet) => first && sheet.typed.get(idOf(first)));
  useLayoutEffect(() => markSeen(index), [index]);
  if (!first) return null;

  const states = joined.split(",") as DoubtState[];
  const isGroup = row.group_id !== null;
  const cropped = row.doubts.slice(0, GROUP_CROPS);
  const change =
    typed !== undefined && joined === "corrected" ? (
      <p className="excerpt truncate">
        <VisibleText text={typed} />
      </p>
    ) : (
      <ChangeView change={first} />
    );
  return (
    <div
      className="doubt-row"
      data-sample={first.sample}
      data-group={isGroup || undefined}
      data-done={!states.includes("open") || undefined}
      onDoubleClick={editing ? undefined : openSample}
    >
      <div className="doubt-row-crops">
        {cropped.map((doubt) => (
          <DoubtCrop
            key={idOf(doubt)}
            doubt={doubt}
            size={[CROP_WIDTH / cropped.length, CROP_HEIGHT]}
          />
        ))}
      </div>
      {editing ? <EditInPlace doubt={editing} /> : change}
      <p className="doubt-row-reason">
        {isGroup && <Badge tone="accent">{text.inPlaces(row.size)}</Badge>} <Why doubt={first} />
      </p>
      <p className="doubt-row-outcome">
        <Outcome row={row} first={first} states={states} isAnswered={isAnswered} />
      </p>
    </div>
  );
});
