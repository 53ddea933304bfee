// Where the image goes to show a word. Areas here are in pixels of the image after its rotation.

import { clamp, type Area, type Size, type Viewport } from "./viewport";

/** What made the target change. Only a `move` overrides a person's own panning. */
export type Cause = "arrival" | "move" | "typing" | "click";

/** A part of the image to keep in view. */
export interface Target {
  area: Area;
  /** All the text that it is part of. As much of this as fits is shown with it. */
  around: Area;
  /** The height of its line. Null if that is only a guess, and the zoom then stays as it is. */
  lineHeight: number | null;
  cause: Cause;
  /** Changes each time that the person points at something, even at the same thing again. */
  turn: number;
}

// These are in pixels of the screen.
/** A target that is nearer than this to the frame's edge is not well in view. */
const EDGE = 36;
const LEAST_READABLE_LINE = 19;
const ZOOMED_LINE = { least: 22, most: 28 };

const LARGEST_SCALE = 4;

/** `scale` if the target can be read at it. Otherwise a larger one, which fits the text's width if it can. */
export function readableScale({ lineHeight, around }: Target, scale: number, frame: Size): number {
  if (!lineHeight || lineHeight * scale >= LEAST_READABLE_LINE) return scale;
  const toWidth = (frame.width - 2 * EDGE) / around.width;
  const wanted = clamp(toWidth, ZOOMED_LINE.least / lineHeight, ZOOMED_LINE.most / lineHeight);
  return Math.max(scale, Math.min(wanted, LARGEST_SCALE));
}

const AXES = { x: "width", y: "height" } as const;
type Axis = keyof typeof AXES;

function isInViewAlong(axis: Axis, area: Area, viewport: Viewport, frame: Size): boolean {
  const start = viewport[axis] + area[axis] * viewport.scale;
  const length = area[AXES[axis]] * viewport.scale;
  const room = frame[AXES[axis]];
  // One pixel is allowed for rounding.
  const edge = Math.min(EDGE, (room - length) / 4) - 1;
  return start >= edge && start + length <= room - edge;
}

export const isWellInView = (area: Area, viewport: Viewport, frame: Size) =>
  isInViewAlong("x", area, viewport, frame) && isInViewAlong("y", area, viewport, frame);

/** The offset that centres the target, as far as that does not push the text around it out of view. */
function offsetAlong(axis: Axis, { area, around }: Target, scale: number, frame: Size): number {
  const side = AXES[axis];
  const middleOf = (it: Area) => it[axis] + it[side] / 2;
  const overflow = Math.max(0, around[side] - (frame[side] - 2 * EDGE) / scale);
  const middle = clamp(
    middleOf(area),
    middleOf(around) - overflow / 2,
    middleOf(around) + overflow / 2,
  );
  return frame[side] / 2 - middle * scale;
}

/** Shows the target at `scale`. It does not move along an axis on which the target is well in view. */
export function showTarget(target: Target, now: Viewport, scale: number, frame: Size): Viewport {
  const along = (axis: Axis) =>
    scale === now.scale && isInViewAlong(axis, target.area, now, frame)
      ? now[axis]
      : offsetAlong(axis, target, scale, frame);
  return { scale, x: along("x"), y: along("y") };
}
