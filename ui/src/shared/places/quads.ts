// Geometry of the outlines of text. Each has four corners, and starts at the top left as one reads
// it, so "along" is the direction of reading however the text lies on the image.

import { distance, type Outline, type Point } from "../outlines/geometry";

const corner = (outline: Outline, index: number): Point => outline[index] ?? [0, 0];

export const lengthOf = (outline: Outline) => distance(corner(outline, 0), corner(outline, 1));
export const heightOf = (outline: Outline) => distance(corner(outline, 0), corner(outline, 3));

/** The direction of reading, as a vector of length 1. */
function directionOf(outline: Outline): Point {
  const [left, top] = corner(outline, 0);
  const [right, rightTop] = corner(outline, 1);
  const [bottomLeft, bottom] = corner(outline, 3);
  // The outline of a gap has no length, and only its side says how it lies.
  const angle =
    lengthOf(outline) > 0
      ? Math.atan2(rightTop - top, right - left)
      : Math.atan2(left - bottomLeft, bottom - top);
  return [Math.cos(angle), Math.sin(angle)];
}

/** How far a point is along an outline and down it, from its first corner. */
export function offsetFrom(outline: Outline, [x, y]: Point): Point {
  const [left, top] = corner(outline, 0);
  const [cos, sin] = directionOf(outline);
  return [(x - left) * cos + (y - top) * sin, (y - top) * cos - (x - left) * sin];
}

/** The rectangle between two offsets from an outline's first corner. */
function rectangleAt(outline: Outline, [start, top]: Point, [end, bottom]: Point): Outline {
  const [x, y] = corner(outline, 0);
  const [cos, sin] = directionOf(outline);
  const at = (along: number, down: number): Point => [
    x + along * cos - down * sin,
    y + along * sin + down * cos,
  ];
  return [at(start, top), at(end, top), at(end, bottom), at(start, bottom)];
}

/** The rectangle around two outlines, which lies as the first does. */
export function join(first: Outline, second: Outline): Outline {
  const offsets = [...first, ...second].map((point) => offsetFrom(first, point));
  const alongs = offsets.map(([along]) => along);
  const downs = offsets.map(([, down]) => down);
  return rectangleAt(
    first,
    [Math.min(...alongs), Math.min(...downs)],
    [Math.max(...alongs), Math.max(...downs)],
  );
}

/** An outline that is longer by `margin` at each end. */
export const lengthen = (outline: Outline, margin: number) =>
  rectangleAt(outline, [-margin, 0], [lengthOf(outline) + margin, heightOf(outline)]);

/** A rectangle of this size that lies as the outline does, with the outline's first corner at `offset` in it. */
export const frameAround = (outline: Outline, [along, down]: Point, [length, height]: Point) =>
  rectangleAt(outline, [-along, -down], [length - along, height - down]);

/** The start of an outline, of at most `length`. */
export const startOf = (outline: Outline, length: number) =>
  rectangleAt(outline, [0, 0], [Math.min(length, lengthOf(outline)), heightOf(outline)]);

/**
 * The CSS matrix that lays `line` level and makes it `height` high. It takes the middle of `word`'s
 * left side to the origin.
 */
export function straighten(line: Outline, word: Outline, height: number) {
  const scale = height / Math.max(1, heightOf(line));
  const [cos, sin] = directionOf(line);
  const [left, top] = corner(word, 0);
  const [bottomLeft, bottom] = corner(word, 3);
  const x = (left + bottomLeft) / 2;
  const y = (top + bottom) / 2;
  const matrix = [cos, -sin, sin, cos, -x * cos - y * sin, x * sin - y * cos];
  return { matrix: matrix.map((entry) => entry * scale), wordWidth: lengthOf(word) * scale };
}
