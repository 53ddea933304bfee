import { useEffect } from "react";
import type { ComponentProps } from "react";
import { Button, CutInTheMiddle, Kbd } from "../../../components";
import { useLocalised, useText } from "../../../i18n";
import { Reason } from "../../../shared/editor/Reason";
import { ChangeView } from "../doubts/ChangeView";
import { strings as doubtStrings } from "../doubts/strings";
import { adopt } from "./answers";
import { DoubtCrop } from "./DoubtCrop";
import { ACTIONS, type Action } from "./keys";
import { idOf, openDoubts, type Row } from "./rows";
import { completeGroup, useSheet } from "./store";
import { strings } from "./strings";
import { Wall } from "./Wall";

const CROP: [number, number] = [358, 250];

/** A button that does what a key does. It leaves the focus in the list, so that Enter keeps its meaning. */
function ActionButton({
  action,
  children,
  ...rest
}: ComponentProps<typeof Button> & { action: Action }) {
  const { keys, run } = ACTIONS[action];
  return (
    <Button small onMouseDown={(event) => event.preventDefault()} onClick={run} {...rest}>
      {children}
      <Kbd keys={keys[0] ?? ""} />
    </Button>
  );
}

/** The current row in full: more of the image or a group's wall, the whole change, and the buttons. */
export function Detail({ row }: { row: Row }) {
  const text = useText(strings);
  const { accept, dismiss, readBy } = useText(doubtStrings);
  const localised = useLocalised();
  const member = useSheet((sheet) => sheet.member);
  const chosen = useSheet(
    ({ states, leftOut }) => openDoubts(row, states).filter((it) => !leftOut.has(idOf(it))).length,
  );
  useEffect(() => {
    if (!row.isWhole) void completeGroup(row);
  }, [row]);
  const doubt = row.doubts[member];
  if (!doubt) return null;

  const isGroup = row.group_id !== null;
  const counted = (action: string) => (isGroup && row.isWhole ? `${action} ${chosen}` : action);
  const isClosed = chosen === 0 || !row.isWhole;
  const { convention } = doubt;
  return (
    <>
      <div className="doubt-detail-actions">
        <ActionButton
          action="accept"
          variant="primary"
          disabled={isClosed || doubt.alternative === null}
        >
          {counted(accept)}
        </ActionButton>
        <ActionButton action="dismiss" disabled={isClosed}>
          {counted(dismiss)}
        </ActionButton>
        {isGroup ? (
          <ActionButton action="leaveOut">{text.leaveOut}</ActionButton>
        ) : (
          <ActionButton action="edit" disabled={isClosed}>
            {text.edit}
          </ActionButton>
        )}
        {!isGroup && <ActionButton action="open">{text.open}</ActionButton>}
      </div>
      {isGroup ? (
        <Wall key={row.key} doubts={row.doubts} />
      ) : (
        <DoubtCrop doubt={doubt} size={CROP} />
      )}
      <div className="doubt-detail-text" data-group={isGroup || undefined} tabIndex={0}>
        <h2 className="truncate" title={doubt.sample}>
          <CutInTheMiddle text={doubt.sample} />
        </h2>
        <ChangeView key={idOf(doubt)} change={doubt} whole />
        <p>
          <Reason>{localised(doubt.reason)}</Reason>
        </p>
        {!isGroup && doubt.runs.length > 0 && <p className="muted">{readBy(doubt.runs)}</p>}
        {!doubt.outline && <p className="muted">{text.unplaced}</p>}
        {convention && (
          <Button small title={text.ruleHint} onClick={() => adopt(convention)}>
            {text.ignore(text.conventions[convention])}
          </Button>
        )}
      </div>
    </>
  );
}
