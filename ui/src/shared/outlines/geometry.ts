// Geometry of outlines, in pixels of the image. Handles are numbered round an outline: 2i is corner
// i, and 2i + 1 is the middle of the edge that follows it.

import { clamp, type Area, type Size } from "../image/viewport";

export type Point = [x: number, y: number];
export type Outline = Point[];

/** Imported boxes are often a fraction of a pixel out of square. */
const SQUARE_TOLERANCE = 0.5;
const SMALLEST_BOX = 2;
const FEWEST_CORNERS = 3;

export const distance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const svgPoints = (outline: Outline) => outline.join(" ");
export const isCorner = (handle: number) => handle % 2 === 0;

export function boundsOf(outline: Outline): Area {
  if (outline.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
  const xs = outline.map(([x]) => x);
  const ys = outline.map(([, y]) => y);
  const x = Math.min(...xs);
  const y = Math.min(...ys);
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

export function boxBetween(from: Point, to: Point): Outline {
  const { x, y, width, height } = boundsOf([from, to]);
  return [
    [x, y],
    [x + width, y],
    [x + width, y + height],
    [x, y + height],
  ];
}

export const edgesOf = (outline: Outline) =>
  outline.map((from, at): [Point, Point] => [from, outline[(at + 1) % outline.length] ?? from]);

export function isBox(outline: Outline): boolean {
  const isStraight = ([a, b]: [Point, Point]) =>
    Math.min(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1])) <= SQUARE_TOLERANCE;
  return outline.length === 4 && edgesOf(outline).every(isStraight);
}

export const handlesOf = (outline: Outline) =>
  edgesOf(outline).flatMap(([a, b]): Point[] => [a, [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2]]);

/** The largest coordinates. A missing image has no size, and so sets no limit. */
const limitsOf = ({ width, height }: Size): Point => [width || Infinity, height || Infinity];

export function clampToImage([x, y]: Point, image: Size): Point {
  const [width, height] = limitsOf(image);
  return [clamp(x, 0, width), clamp(y, 0, height)];
}

/**
 * Moves an outline, but not past the image's edge. One that is already past the edge goes no
 * further out.
 */
export function moveOutline(outline: Outline, by: Point, image: Size): Outline {
  const { x, y, width, height } = boundsOf(outline);
  const limits = limitsOf(image);
  const dx = clamp(by[0], Math.min(0, -x), Math.max(0, limits[0] - x - width));
  const dy = clamp(by[1], Math.min(0, -y), Math.max(0, limits[1] - y - height));
  return outline.map(([x, y]) => [x + dx, y + dy]);
}

/** Resizes a box: the sides that `from` lies on move to `to`. */
function resizeBox(outline: Outline, from: Point, to: Point): Outline {
  const { x, y, width, height } = boundsOf(outline);
  const along = (axis: 0 | 1, low: number, length: number) => {
    const side = (value: number) => Math.round((2 * (value - low)) / length) - 1;
    const moved = side(from[axis]);
    const place =
      moved < 0
        ? Math.min(to[axis], low + length - SMALLEST_BOX)
        : Math.max(to[axis], low + SMALLEST_BOX);
    return (value: number) => (side(value) === moved ? place : value);
  };
  const newX = along(0, x, width);
  const newY = along(1, y, height);
  return outline.map(([x, y]) => [newX(x), newY(y)]);
}

/** An outline and its selected handle, whose number changes when a corner is added. */
export type OutlineWithHandle = { outline: Outline; handle: number };

/** Adds a corner in the middle of the handle's edge, or of the one after its corner. */
export function addCorner({ outline, handle }: OutlineWithHandle): OutlineWithHandle {
  const edge = Math.floor(handle / 2);
  const middle = handlesOf(outline)[2 * edge + 1];
  if (!middle) return { outline, handle };
  return { outline: outline.toSpliced(edge + 1, 0, middle), handle: 2 * edge + 2 };
}

export function removeCorner({ outline, handle }: OutlineWithHandle): Outline | null {
  return isCorner(handle) && outline.length > FEWEST_CORNERS
    ? outline.toSpliced(handle / 2, 1)
    : null;
}

/**
 * Moves a handle. A box stays a box unless `isFreeform`. In other shapes, moving the middle of an
 * edge adds a corner there.
 */
export function moveHandle(
  held: OutlineWithHandle,
  by: Point,
  image: Size,
  isFreeform = false,
): OutlineWithHandle {
  const from = handlesOf(held.outline)[held.handle];
  if (!from) return held;
  const to = clampToImage([from[0] + by[0], from[1] + by[1]], image);
  if (!isFreeform && isBox(held.outline))
    return { ...held, outline: resizeBox(held.outline, from, to) };
  const { outline, handle } = isCorner(held.handle) ? held : addCorner(held);
  return { outline: outline.with(handle / 2, to), handle };
}

/** A horizontal or vertical line across an outline, `fraction` of the way through it. */
export type Cut = { upright: boolean; fraction: number };

export function lineOf({ upright, fraction }: Cut, outline: Outline): [Point, Point] {
  const { x, y, width, height } = boundsOf(outline);
  const atX = Math.round(x + width * fraction);
  const atY = Math.round(y + height * fraction);
  return upright
    ? [
        [atX, y - 1],
        [atX, y + height + 1],
      ]
    : [
        [x - 1, atY],
        [x + width + 1, atY],
      ];
}
