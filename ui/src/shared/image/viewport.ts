// Where an image sits in its frame. `x` and `y` are its top left corner as shown, after rotation.

export type Size = { width: number; height: number };
export type Point = { x: number; y: number };
export type Area = Point & Size;
export type Viewport = Point & { scale: number };

const MARGIN = 8;
const LARGEST_FIT = 4;
const SMALLEST_SCALE = 0.02;
const LARGEST_SCALE = 32;
/**
 * An image is tall if its scale when fitted whole is less than this fraction of its scale when
 * fitted to the width.
 */
const TALL_RATIO = 0.8;
/** At this scale and above, an image is shown whole, however tall it is. */
const READABLE_SCALE = 0.4;
/** An area that is zoomed to is enlarged no more than this. */
const LARGEST_AREA_SCALE = 1.5;
/** How much of the frame an area fills when zoomed to, so that what is around it shows too. */
const AREA_FILL = 0.85;

export const clamp = (value: number, low: number, high: number) =>
  Math.min(Math.max(value, low), high);

export const rotatedSize = (size: Size, quarterTurns: number): Size =>
  quarterTurns % 2 ? { width: size.height, height: size.width } : size;

/** Where a point of an image is once the image has been rotated clockwise. */
export function rotatePoint(point: Point, image: Size, quarterTurns: number): Point {
  if (quarterTurns === 0) return point;
  const turned = { x: image.height - point.y, y: point.x };
  return rotatePoint(turned, rotatedSize(image, 1), quarterTurns - 1);
}

export function rotateArea(area: Area, image: Size, quarterTurns: number): Area {
  const one = rotatePoint(area, image, quarterTurns);
  const other = rotatePoint(
    { x: area.x + area.width, y: area.y + area.height },
    image,
    quarterTurns,
  );
  return {
    ...rotatedSize(area, quarterTurns),
    x: Math.min(one.x, other.x),
    y: Math.min(one.y, other.y),
  };
}

/** Centres the image along an axis where it fits, and otherwise keeps it covering the frame. */
export function confine({ x, y, scale }: Viewport, image: Size, frame: Size): Viewport {
  const along = (offset: number, length: number, frameLength: number) =>
    length + 2 * MARGIN <= frameLength
      ? (frameLength - length) / 2
      : clamp(offset, frameLength - length - MARGIN, MARGIN);
  return {
    scale,
    x: along(x, image.width * scale, frame.width),
    y: along(y, image.height * scale, frame.height),
  };
}

function scalesToFit(image: Size, frame: Size) {
  const toWidth = clamp((frame.width - 2 * MARGIN) / image.width, SMALLEST_SCALE, LARGEST_FIT);
  return {
    toWidth,
    whole: clamp((frame.height - 2 * MARGIN) / image.height, SMALLEST_SCALE, toWidth),
  };
}

export function fitWhole(image: Size, frame: Size): Viewport {
  return confine({ x: 0, y: 0, scale: scalesToFit(image, frame).whole }, image, frame);
}

/** Like `fitWhole`, but a tall image fills the width and starts at its top. */
export function fitToRead(image: Size, frame: Size): Viewport {
  const { toWidth, whole } = scalesToFit(image, frame);
  const readable = Math.min(toWidth, 1);
  if (whole >= Math.min(readable * TALL_RATIO, READABLE_SCALE)) return fitWhole(image, frame);
  return confine({ x: 0, y: MARGIN, scale: readable }, image, frame);
}

/** Changes the scale while the part of the image under `point` stays there. */
export function zoomAt(viewport: Viewport, wanted: number, point: Point): Viewport {
  const scale = clamp(wanted, SMALLEST_SCALE, LARGEST_SCALE);
  const ratio = scale / viewport.scale;
  return {
    scale,
    x: point.x - (point.x - viewport.x) * ratio,
    y: point.y - (point.y - viewport.y) * ratio,
  };
}

/** Puts the middle of an area of the image in the middle of the frame. */
function centreOn(area: Area, scale: number, frame: Size): Viewport {
  return {
    scale,
    x: frame.width / 2 - (area.x + area.width / 2) * scale,
    y: frame.height / 2 - (area.y + area.height / 2) * scale,
  };
}

export function fitArea(area: Area, frame: Size): Viewport {
  const scale = Math.min(scalesToFit(area, frame).whole * AREA_FILL, LARGEST_AREA_SCALE);
  return centreOn(area, scale, frame);
}

/**
 * Whether an image is small enough to decode before it is shown. A decoded image takes four bytes a
 * pixel.
 */
export const canDecodeAhead = ({ width, height }: Size) => width * height <= 16_000_000;
