import { useRef, type MouseEvent, type PointerEvent, type WheelEvent } from "react";
import { isEditing, leaveEditor } from "../editor/leaveEditor";
import type { ViewportControl } from "./useViewport";
import type { Point } from "./viewport";

const WHEEL_PIXELS_PER_DOUBLING = 300;
/** A press that moves less than this many pixels of the screen is a click. */
export const CLICK_TOLERANCE = 4;

/** The points are in pixels of the image. */
export interface PointerActions {
  onClick?: (point: Point) => void;
  /** The point is null when the pointer leaves or drags the image. */
  onHover?: (point: Point | null) => void;
}

function positionOf({ currentTarget, clientX, clientY }: MouseEvent): Point {
  const { left, top } = currentTarget.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

/** The handlers of an image's frame. The wheel zooms, a drag pans and a double click fits. */
export function useFramePointer(viewport: ViewportControl, { onClick, onHover }: PointerActions) {
  const press = useRef<{ last: Point; isDrag: boolean }>(null);
  return {
    onWheel(event: WheelEvent) {
      const { deltaX, deltaY } = event;
      // Some systems turn the wheel sideways while Shift is held.
      if (event.shiftKey) viewport.pan({ x: 0, y: -(deltaY || deltaX) });
      else viewport.zoom(2 ** (-deltaY / WHEEL_PIXELS_PER_DOUBLING), positionOf(event));
    },
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      press.current = { last: positionOf(event), isDrag: false };
    },
    // The editor keeps the focus through a drag, or the letters typed next would be shortcuts.
    onMouseDown(event: MouseEvent) {
      if (onClick && isEditing()) event.preventDefault();
    },
    onPointerMove(event: PointerEvent) {
      const at = positionOf(event);
      if (!press.current || !event.currentTarget.hasPointerCapture(event.pointerId))
        return onHover?.(viewport.toImage(at));
      const { last, isDrag } = press.current;
      const by = { x: at.x - last.x, y: at.y - last.y };
      if (!isDrag && Math.hypot(by.x, by.y) < CLICK_TOLERANCE) return;
      press.current = { last: at, isDrag: true };
      onHover?.(null);
      viewport.pan(by);
    },
    onPointerUp(event: PointerEvent) {
      const isClick = press.current?.isDrag === false;
      press.current = null;
      if (!isClick || !onClick) return;
      viewport.hold();
      onClick(viewport.toImage(positionOf(event)));
    },
    onPointerLeave: () => onHover?.(null),
    onDoubleClick() {
      // Its first click may have put the caret on a word.
      leaveEditor();
      viewport.fit();
    },
  };
}
