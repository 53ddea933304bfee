import { useMemo } from "react";
import { write } from "../../api";
import { useCommands } from "../../commands";
import { cursorIndex, CursorList } from "../../components";
import type { Cursor } from "../../components";
import { common, useLocalised, useText } from "../../i18n";
import { stepHistory } from "../../shared/undo/undo";
import { useVersionName } from "../../shared/versions/VersionSelect";
import { openReview, toast, toastError } from "../../state";
import { ChangeRow } from "./ChangeRow";
import { linesOf } from "./entries";
import type { Entry } from "./entries";
import { strings } from "./strings";

interface ChangeListProps {
  entries: Entry[];
  /** The earlier version. */
  from: string;
  cursor: Cursor;
  onMove: (cursor: Cursor) => void;
}

export function ChangeList({ entries, from, cursor, onMove }: ChangeListProps) {
  const text = useText(strings);
  const words = useText(common);
  const localised = useLocalised();
  const earlier = useVersionName()(from);
  const rows = useMemo(() => linesOf(entries), [entries]);
  const index = cursorIndex(rows, cursor);
  const current = rows[index];

  const open = ({ sample }: Entry) => {
    const ids = [...new Set(entries.flatMap((entry) => entry.sample?.sample ?? []))];
    if (sample) openReview({ queue: "all", filter: { ids } }, sample.sample);
  };
  const revert = async ({ sample, change }: Entry) => {
    if (!change) return;
    const applied = await write("revert", { edit: change.edit, to: from }).catch(toastError);
    if (!applied?.edits) return;
    const what = [sample?.sample, change.run, localised(change.title)].filter(Boolean).join(" · ");
    toast(text.reverted(what), { action: { label: text.undo, run: () => stepHistory("undo") } });
  };
  useCommands([
    {
      id: "changes.open",
      group: text.title,
      title: words.openInReview,
      keys: ["Enter"],
      enabled: Boolean(current?.sample),
      run: () => current && open(current),
    },
    {
      id: "changes.revert",
      group: text.title,
      title: text.revertThis,
      keys: ["r"],
      enabled: Boolean(current?.change?.revertible),
      run: () => current && revert(current),
    },
  ]);

  return (
    <CursorList
      label={text.title}
      rows={rows}
      index={index}
      onMove={onMove}
      estimateHeight={({ isFirstOfSample, kind }) =>
        (isFirstOfSample ? 70 : 32) + (kind === "label" ? 90 : 0)
      }
    >
      {(row) => (
        <ChangeRow
          line={row}
          earlier={earlier}
          onOpen={() => open(row)}
          onRevert={() => void revert(row)}
        />
      )}
    </CursorList>
  );
}
