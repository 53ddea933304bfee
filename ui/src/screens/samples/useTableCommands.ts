import type { Row } from "../../api";
import { useCommands } from "../../commands";
import { useText } from "../../i18n";
import { strings } from "./strings";
import type { Table } from "./useTable";

export function useTableCommands(
  table: Table,
  row: Row | undefined,
  rowsPerPage: () => number,
): void {
  const text = useText(strings);
  const { cursor } = table;
  const onRow = { group: text.title, enabled: table.ids.length > 0 };
  const motion = { ...onRow, palette: false };
  useCommands([
    {
      ...motion,
      id: "samples.next",
      title: text.next,
      keys: ["j", "ArrowDown"],
      run: () => table.moveTo(cursor + 1),
    },
    {
      ...motion,
      id: "samples.previous",
      title: text.previous,
      keys: ["k", "ArrowUp"],
      run: () => table.moveTo(cursor - 1),
    },
    {
      ...motion,
      id: "samples.page",
      title: text.page,
      keys: ["PageUp", "PageDown"],
      run: (key) => table.moveTo(cursor + (key === "PageUp" ? -1 : 1) * rowsPerPage()),
    },
    {
      ...motion,
      id: "samples.ends",
      title: text.ends,
      keys: ["Home", "End"],
      run: (key) => table.moveTo(key === "Home" ? 0 : Infinity),
    },
    {
      ...motion,
      id: "samples.extend",
      title: text.extend,
      keys: ["Shift+ArrowUp", "Shift+ArrowDown"],
      run: (key) => table.extendTo(cursor + (key === "Shift+ArrowUp" ? -1 : 1)),
    },
    {
      ...onRow,
      id: "samples.toggle",
      title: text.toggle,
      keys: ["x", "Space"],
      run: () => table.toggle(cursor),
    },
    { ...onRow, id: "samples.all", title: text.selectAll, keys: ["Mod+a"], run: table.selectAll },
    {
      ...onRow,
      id: "samples.none",
      title: text.clearSelection,
      keys: ["Escape"],
      enabled: table.selected.size > 0,
      run: table.clearSelection,
    },
    {
      ...onRow,
      id: "samples.edit",
      title: text.edit,
      keys: ["e"],
      // A page's text is in its regions, which only Review shows.
      run: () => (row?.kind === "page" ? table.review(cursor) : table.edit(cursor)),
    },
    {
      ...onRow,
      id: "samples.review",
      title: text.reviewOne,
      keys: ["Enter"],
      run: () => table.review(cursor),
    },
  ]);
}
