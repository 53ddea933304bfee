import { X } from "lucide-react";
import { useState } from "react";
import { useSaveStatus, write } from "../../api";
import { useCommands } from "../../commands";
import { IconButton, Kbd, Select, StatusMark } from "../../components";
import type { Option } from "../../components";
import { common, STATUSES, useSchemeNames, useText } from "../../i18n";
import { stepHistory } from "../../shared/undo/undo";
import { toast, toastError, useOverview } from "../../state";
import { strings } from "./strings";
import type { Table } from "./useTable";

const FIELD_KEYS = { status: "s", category: "c", difficulty: "d" };
type BulkField = keyof typeof FIELD_KEYS;
const FIELDS = Object.keys(FIELD_KEYS) as BulkField[];

function KeyHints() {
  const { hints } = useText(strings);
  return (
    <span className="samples-hints muted">
      <span>
        <Kbd keys="j" />
        <Kbd keys="k" /> {hints.move}
      </span>
      <span>
        <Kbd keys="x" /> {hints.select}
      </span>
      <span>
        <Kbd keys="e" /> {hints.edit}
      </span>
      <span>
        <Kbd keys="Enter" /> {hints.review}
      </span>
    </span>
  );
}

/** Counts the list, and changes the selected samples in one gesture. */
export function SelectionBar({ table }: { table: Table }) {
  const text = useText(strings);
  const words = useText(common);
  const names = useSchemeNames();
  const { scheme, counts } = useOverview();
  const saveStatus = useSaveStatus();
  const [openField, setOpenField] = useState<BulkField | null>(null);
  const { ids, selected } = table;
  useCommands(
    FIELDS.map((field) => ({
      id: `samples.${field}`,
      group: text.title,
      title: text.set[field],
      keys: [FIELD_KEYS[field]],
      enabled: ids.length > 0,
      run: () => {
        if (selected.size === 0) table.toggle(table.cursor);
        setOpenField(field);
      },
    })),
  );

  const orNone = (entries: { id: string }[], name: (id: string) => string) =>
    [...entries.map(({ id }) => id), ""].map((value) => ({ value, label: name(value) }));
  const options: Record<BulkField, Option[]> = {
    status: STATUSES.map((value) => ({ value, label: <StatusMark status={value} /> })),
    category: orNone(scheme.categories, names.category),
    difficulty: orNone(scheme.difficulties, names.difficulty),
  };
  const apply = async (field: BulkField, value: string) => {
    const edits = [...selected].map((sample) => ({ sample, [field]: value || null }));
    const applied = await write("edit", { edits, gesture: null }).catch(toastError);
    if (!applied) return;
    const undo = { label: text.undo, run: () => stepHistory("undo") };
    toast(text.changed(applied.samples.length), { action: applied.edits > 0 ? undo : undefined });
  };

  return (
    <footer className="samples-bar">
      <span className="samples-count" role="status">
        {ids.length === counts.total
          ? words.samples(ids.length)
          : text.shown(ids.length, counts.total)}
      </span>
      {selected.size === 0 ? (
        <KeyHints />
      ) : (
        <>
          <strong>{text.selected(selected.size)}</strong>
          {FIELDS.map((field) => (
            <Select
              key={field}
              small
              label={text.set[field]}
              value={null}
              options={options[field]}
              open={openField === field}
              onOpenChange={(open) =>
                setOpenField((current) => (open ? field : current === field ? null : current))
              }
              onChange={(value) => void apply(field, value)}
            />
          ))}
          <IconButton
            small
            icon={X}
            label={text.clearSelection}
            keys="Escape"
            onClick={table.clearSelection}
          />
        </>
      )}
      <span className="spacer" />
      <span className={saveStatus === "failed" ? "bad" : "muted"} data-save-status={saveStatus}>
        {words.saveStatuses[saveStatus]}
      </span>
    </footer>
  );
}
