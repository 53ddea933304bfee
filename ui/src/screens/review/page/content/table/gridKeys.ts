import { matches } from "../../../../../commands";
import { stepHistory } from "../../../../../shared/undo/undo";
import type { GridModel } from "./GridModel";
import { clear } from "./reshapes";
import { adjacentCell, singleSlot, step, clampToGrid, type Slot } from "./selection";

const ARROWS: Record<string, Slot> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** What a key does in the grid, as in a spreadsheet. Any other key types into the cell. */
export function gridAction(model: GridModel, event: KeyboardEvent): (() => unknown) | undefined {
  const move = (by: Slot) => () =>
    model.select((grid, { anchor }) => singleSlot(step(grid, anchor, by)));
  const extend = (by: Slot) => () =>
    model.select((grid, { anchor, head }) => ({ anchor, head: step(grid, head, by) }));
  const tab = (by: 1 | -1) => () =>
    model.select((grid, { anchor }) => singleSlot(adjacentCell(grid, anchor, by)));
  const jump = (to: (from: Slot) => Slot) => () =>
    model.select((grid, { anchor }) => singleSlot(clampToGrid(grid, to(anchor))));

  const editing = { Enter: move([1, 0]), Escape: () => model.close() };
  const moving = {
    ...Object.fromEntries(
      Object.entries(ARROWS).flatMap(([key, by]) => [
        [key, move(by)],
        [`Shift+${key}`, extend(by)],
      ]),
    ),
    Home: jump(([row]) => [row, 0]),
    End: jump(([row]) => [row, Infinity]),
    PageUp: jump(([row, column]) => [row - 10, column]),
    PageDown: jump(([row, column]) => [row + 10, column]),
    "Mod+Home": jump(() => [0, 0]),
    "Mod+End": jump(() => [Infinity, Infinity]),
    "Mod+a": () =>
      model.select((grid) => ({ anchor: [0, 0], head: clampToGrid(grid, [Infinity, Infinity]) })),
    Enter: () => model.open(true),
    F2: () => model.open(true),
    Delete: () => model.reshape(clear),
    Backspace: () => model.reshape(clear),
    Escape: () => (event.target as HTMLElement).blur(),
    // The grid's keys go to a text area, where the window's own shortcuts do not fire.
    "Mod+z": () => stepHistory("undo"),
    "Mod+Shift+z": () => stepHistory("redo"),
    "Mod+y": () => stepHistory("redo"),
  };
  // GTK reports Shift+Tab as an unidentified key.
  if (event.code === "Tab" || event.key === "Tab") return tab(event.shiftKey ? -1 : 1);
  const actions: Record<string, () => unknown> = model.state.typed === null ? moving : editing;
  return Object.entries(actions).find(([keys]) => matches(keys, event))?.[1];
}
