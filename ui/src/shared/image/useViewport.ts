import { useLayoutEffect, useState, type RefObject } from "react";
import {
  bringIntoView,
  confine,
  fitArea,
  fitToRead,
  fitWhole,
  rotatedSize,
  zoomAt,
  type Area,
  type Point,
  type Size,
  type Viewport,
} from "./viewport";

/**
 * `placement` is a function while the image is fitted, so that it follows the pane's size until the
 * user zooms or pans.
 */
type View = { quarterTurns: number; placement: Viewport | typeof fitWhole };

export function useSize(element: RefObject<HTMLElement | null>): Size {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const target = element.current;
    if (!target) return;
    const measure = () => setSize({ width: target.clientWidth, height: target.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(target);
    measure();
    return () => observer.disconnect();
  }, [element]);
  return size;
}

export type ViewportControl = ReturnType<typeof useViewport>;

const FIRST_VIEW: View = { quarterTurns: 0, placement: fitToRead };

/**
 * Zooming, panning and rotating of an image. A new `url` resets them. The frame element is kept,
 * since measuring a new one would force a layout.
 */
export function useViewport(url: string, image: Size, element: RefObject<HTMLElement | null>) {
  const frame = useSize(element);
  const [view, setView] = useState(FIRST_VIEW);
  const [viewed, setViewed] = useState(url);
  if (viewed !== url) {
    setViewed(url);
    setView(FIRST_VIEW);
  }
  const shown = rotatedSize(image, view.quarterTurns);
  const resolve = ({ placement }: View) =>
    typeof placement === "function" ? placement(shown, frame) : confine(placement, shown, frame);
  const move = (change: (viewport: Viewport) => Viewport) =>
    setView((now) => ({ ...now, placement: change(resolve(now)) }));
  const centre = { x: frame.width / 2, y: frame.height / 2 };

  return {
    ...resolve(view),
    shown,
    quarterTurns: view.quarterTurns,
    zoom: (factor: number, at: Point = centre) =>
      move((now) => zoomAt(now, now.scale * factor, at)),
    actualSize: () => move((now) => zoomAt(now, 1, centre)),
    pan: (by: Point) => move((now) => ({ ...now, x: now.x + by.x, y: now.y + by.y })),
    zoomTo: (area: Area) => move(() => fitArea(area, frame)),
    reveal: (area: Area) =>
      setView((now) => {
        const placement = frame.width > 0 && bringIntoView(area, resolve(now), frame);
        return placement ? { ...now, placement } : now;
      }),
    /** Switches between fitting the whole of a tall image and fitting its width. */
    fit: () =>
      setView((now) => ({ ...now, placement: now.placement === fitWhole ? fitToRead : fitWhole })),
    rotate: (by: 1 | -1) =>
      setView((now) => ({ quarterTurns: (now.quarterTurns + by + 4) % 4, placement: fitToRead })),
  };
}
