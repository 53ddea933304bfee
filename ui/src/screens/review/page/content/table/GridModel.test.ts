import { expect, it, vi } from "vitest";
import { flushPendingSaves } from "../../../../../api";
import type { Grid, GridChange } from "../../../../../api";
import { Draft } from "../../../../../shared/editor/Draft";
import { GridModel } from "./GridModel";
import { RESHAPES } from "./reshapes";
import { adjacentCell, singleSlot, step } from "./selection";

const soon = <Value>(value: Value) => new Promise<Value>((done) => setTimeout(done, 1, value));
const cell = (row: number, column: number, content: string, rows = 1, columns = 1) => ({
  ...{ row, column, rows, columns },
  ...{ content, text: content, origin: null },
});

/** A slow stand-in for core, whose tables are one column with a bar between its cells. */
function setUp(markup: string) {
  const saves: [string, string][] = [];
  const draft = new Draft(markup, {
    save: (text, _seen, gesture) => soon(saves.push([text, gesture])),
    read: () => soon({ text: saves.at(-1)?.[0] ?? markup, inConflict: false }),
  });
  const read = (markup: string) => {
    const cells = markup.split("|").map((content, row) => cell(row, 0, content));
    return soon({ rows: cells.length, columns: 1, cells });
  };
  const change = (markup: string, change: GridChange) => {
    const cells = markup.split("|");
    if (change.kind === "set_content") cells[change.row] = change.content;
    else if (change.kind === "insert_row") cells.splice(change.before, 0, "");
    else return Promise.reject(new Error("refused"));
    return soon(cells.join("|"));
  };
  const onError = vi.fn();
  const model = new GridModel(draft, { read, change, onError });
  model.subscribe(() => undefined);
  return {
    model,
    draft,
    onError,
    type: (text: string) => [...text].forEach((key) => model.type((model.state.typed ?? "") + key)),
    down: () => model.select((grid, { anchor }) => singleSlot(step(grid, anchor, [1, 0]))),
    /** What each gesture left. */
    gestures: async () => {
      await flushPendingSaves();
      await draft.flush();
      return [...new Map(saves.map(([text, gesture]) => [gesture, text])).values()];
    },
  };
}

it("applies keys in order however far core lags, with a gesture for each visit", async () => {
  const { model, type, down, gestures } = setUp("a|b");
  type("one");
  model.reshape(RESHAPES.rowBelow);
  type("two");
  down();
  model.open(true);
  type("!");
  expect(await gestures()).toEqual(["one|b", "one||b", "one|two|b", "one|two|b!"]);
});

it("writes nothing of a visit without typing, or of letters still being composed", async () => {
  const { model, down, gestures } = setUp("a|b");
  model.open(true);
  down();
  model.type("zhong", true);
  expect(await gestures()).toEqual([]);
  model.type("中");
  expect(await gestures()).toEqual(["a|中"]);
});

it("follows the source, and goes on after a refusal", async () => {
  const { model, draft, onError, type, down, gestures } = setUp("a");
  draft.type("a|b");
  model.reshape(RESHAPES.columnLeft);
  down();
  type("c");
  expect(await gestures()).toEqual(["a|b", "a|c"]);
  expect(onError).toHaveBeenCalledOnce();
});

it("moves over a merged cell in one step", () => {
  const cells = [cell(0, 0, "", 2, 2), cell(0, 2, ""), cell(1, 2, "")];
  const grid: Grid = { rows: 2, columns: 3, cells };
  expect(step(grid, [1, 0], [0, 1])).toEqual([1, 2]);
  expect(step(grid, [0, 0], [1, 0])).toEqual([0, 0]);
  expect(adjacentCell(grid, [1, 1], 1)).toEqual([0, 2]);
  expect(RESHAPES.rowBelow(grid, singleSlot([0, 0]))?.changes).toEqual([
    { kind: "insert_row", before: 2 },
  ]);
});
