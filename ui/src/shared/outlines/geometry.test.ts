import { expect, test } from "vitest";
import { addCorner, boxBetween, isBox, moveHandle, moveOutline, removeCorner } from "./geometry";

const IMAGE = { width: 100, height: 100 };
const BOX = boxBetween([10, 20], [50, 40]);

test("a box's handles keep it a box", () => {
  const moved = (handle: number, x: number, y: number) =>
    moveHandle({ outline: BOX, handle }, [x, y], IMAGE).outline;
  expect(moved(4, 5, 7)).toEqual(boxBetween([10, 20], [55, 47]));
  expect(moved(1, 5, -7)).toEqual(boxBetween([10, 13], [50, 40]));
  expect(moved(0, 500, -500)).toEqual(boxBetween([48, 0], [50, 40]));
});

test("a corner moves alone when asked to, and an edge's middle becomes a corner", () => {
  const { outline } = moveHandle({ outline: BOX, handle: 0 }, [3, 3], IMAGE, true);
  expect(outline).toEqual(BOX.with(0, [13, 23]));
  expect(isBox(outline)).toBe(false);
  expect(moveHandle({ outline, handle: 5 }, [0, 9], IMAGE)).toEqual({
    outline: outline.toSpliced(3, 0, [30, 49]),
    handle: 6,
  });
});

test("a corner that was added can be removed", () => {
  expect(removeCorner(addCorner({ outline: BOX, handle: 7 }))).toEqual(BOX);
});

test("an outline keeps at least three corners", () => {
  expect(removeCorner({ outline: BOX.slice(1), handle: 0 })).toBeNull();
});

test("an outline stops at the image's edge with its shape whole", () => {
  expect(moveOutline(BOX, [90, -90], IMAGE)).toEqual(boxBetween([60, 0], [100, 20]));
});
