import { Code, TableCellsMerge, TableCellsSplit, type LucideIcon } from "lucide-react";
import type { Notation } from "../../../../../api";
import { useCommands } from "../../../../../commands";
import { IconButton, Segmented } from "../../../../../components";
import { useText } from "../../../../../i18n";
import type { GridModel, GridState } from "./GridModel";
import { ColumnLeft, ColumnRight, RemoveColumns, RemoveRows, RowAbove, RowBelow } from "./icons";
import { RESHAPES } from "./reshapes";
import { strings } from "./strings";

const TOOLS: { name: keyof typeof RESHAPES; icon: LucideIcon; keys: string }[] = [
  { name: "rowAbove", icon: RowAbove, keys: "Alt+ArrowUp" },
  { name: "rowBelow", icon: RowBelow, keys: "Alt+ArrowDown" },
  { name: "columnLeft", icon: ColumnLeft, keys: "Alt+ArrowLeft" },
  { name: "columnRight", icon: ColumnRight, keys: "Alt+ArrowRight" },
  { name: "removeRows", icon: RemoveRows, keys: "Mod+Backspace" },
  { name: "removeColumns", icon: RemoveColumns, keys: "Mod+Shift+Backspace" },
  { name: "merge", icon: TableCellsMerge, keys: "Mod+j" },
  { name: "split", icon: TableCellsSplit, keys: "Mod+Shift+j" },
];

const NOTATIONS = [
  { value: "html", label: "HTML" },
  { value: "otsl", label: "OTSL" },
] as const;

interface GridToolsProps {
  model: GridModel;
  state: GridState;
  notation: Notation;
  /** Whether the grid has the keyboard. */
  focused: boolean;
  sourceShown: boolean;
  onSource: () => void;
  onUse: () => void;
}

export function GridTools(props: GridToolsProps) {
  const { model, state, notation, focused, sourceShown, onSource, onUse } = props;
  const text = useText(strings);
  const { selection, typed } = state;
  const grid = state.error ? null : state.grid;
  useCommands(
    TOOLS.map(({ name, keys }) => ({
      id: `table.${name}`,
      group: text.table,
      title: text.tools[name],
      keys: [keys],
      // Within a cell's text, these keys move and delete by words.
      enabled: focused && typed === null,
      whileTyping: true,
      palette: false,
      run: () => model.reshape(RESHAPES[name]),
    })),
  );
  return (
    // A click here leaves the focus in the grid.
    <div className="grid-tools" onMouseDown={(event) => event.preventDefault()}>
      {TOOLS.map(({ name, icon, keys }) => (
        <IconButton
          key={name}
          small
          data-tool={name}
          icon={icon}
          label={text.tools[name]}
          keys={keys}
          disabled={!grid || !RESHAPES[name](grid, selection)}
          onClick={() => {
            onUse();
            model.reshape(RESHAPES[name]);
          }}
        />
      ))}
      <span className="spacer muted truncate">{grid && text.size(grid.rows, grid.columns)}</span>
      <Segmented
        label={text.notation}
        value={notation}
        options={NOTATIONS}
        onChange={(to) => model.reshape(() => ({ changes: [{ kind: "convert", to }] }))}
      />
      <IconButton
        small
        icon={Code}
        label={text.source}
        aria-pressed={sourceShown}
        onClick={onSource}
      />
    </div>
  );
}
