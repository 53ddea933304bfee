import { expect, it } from "vitest";
import { confine, fitToRead, fitWhole, zoomAt } from "./viewport";

const frame = { width: 516, height: 416 };

it("enlarges a small crop and centres it", () => {
  expect(fitToRead({ width: 100, height: 20 }, frame)).toEqual({ scale: 4, x: 58, y: 168 });
});

it("opens a very tall screenshot at its top, filling the width", () => {
  const image = { width: 1000, height: 8000 };
  expect(fitToRead(image, frame)).toEqual({ scale: 0.5, x: 8, y: 8 });
  expect(fitWhole(image, frame).scale).toBe(0.05);
});

it("keeps the point under the pointer still while zooming", () => {
  expect(zoomAt({ x: 10, y: 20, scale: 1 }, 2, { x: 110, y: 70 })).toEqual({
    x: -90,
    y: -30,
    scale: 2,
  });
});

it("does not let the image be dragged out of sight", () => {
  expect(confine({ x: 900, y: -5000, scale: 1 }, { width: 1000, height: 1000 }, frame)).toEqual({
    x: 8,
    y: -592,
    scale: 1,
  });
});
