import { use, useEffectEvent, useLayoutEffect, useRef, useState, type RefObject } from "react";
import { OnScreen } from "../../commands";
import type { Target } from "./following";
import { prefersReducedMotion, useGlide } from "./useGlide";
import { FIRST_VIEW, follow, viewportOf, type View } from "./view";
import {
  confine,
  fitArea,
  fitToRead,
  fitWhole,
  rotateArea,
  rotatedSize,
  rotatePoint,
  zoomAt,
  type Area,
  type Point,
  type Size,
  type Viewport,
} from "./viewport";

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

/** A view that the person has chosen. */
const held = (view: View, parts: Partial<View>): View => ({
  ...view,
  isHeld: true,
  glideFrom: undefined,
  ...parts,
});

/**
 * Zooming, panning and rotating of an image. A new `url` resets them. The frame element is kept,
 * since measuring a new one would force a layout. With `startsWhole`, a tall image too is first
 * shown whole.
 */
export function useViewport(
  url: string,
  image: Size,
  element: RefObject<HTMLElement | null>,
  startsWhole: boolean,
) {
  const frame = useSize(element);
  const first = { ...FIRST_VIEW, placement: startsWhole ? fitWhole : fitToRead };
  const [view, setView] = useState<View>(first);
  const [viewed, setViewed] = useState(url);
  if (viewed !== url) {
    setViewed(url);
    setView(first);
  }
  const { quarterTurns } = view;
  const shown = rotatedSize(image, quarterTurns);
  const sizes = { shown, frame };
  const destination = viewportOf(view, sizes);
  const drawn = useGlide(view.glideFrom, destination);
  const isGliding = drawn !== destination;
  const { x, y, scale } = drawn;
  const move = (change: (viewport: Viewport) => Viewport, parts?: Partial<View>) =>
    setView((now) => held(now, { placement: change(viewportOf(now, sizes)), ...parts }));
  const centre = { x: frame.width / 2, y: frame.height / 2 };

  return {
    ...drawn,
    shown,
    frame,
    quarterTurns,
    isGliding,
    /** Where a point of the image is in the frame. */
    toFrame(point: Point): Point {
      const turned = rotatePoint(point, image, quarterTurns);
      return { x: x + turned.x * scale, y: y + turned.y * scale };
    },
    /** The point of the image that is at a point of the frame. */
    toImage(point: Point): Point {
      const turned = { x: (point.x - x) / scale, y: (point.y - y) / scale };
      return rotatePoint(turned, shown, (4 - quarterTurns) % 4);
    },
    zoom: (factor: number, at: Point = centre) =>
      move((now) => zoomAt(now, now.scale * factor, at), { isScaleChosen: true }),
    actualSize: () => move((now) => zoomAt(now, 1, centre), { isScaleChosen: true }),
    pan: (by: Point) => move((now) => ({ ...now, x: now.x + by.x, y: now.y + by.y })),
    zoomTo: (area: Area) => move(() => fitArea(area, frame)),
    /** Keeps the image where it is drawn, even partway through a glide, until the person points at something else. */
    hold: () => setView((now) => held(now, isGliding ? { placement: drawn } : {})),
    /** Fits an area for as long as the pane is not moved. Null goes back to the first view. */
    show(area: Area | null) {
      const placement = (whole: Size, room: Size) =>
        area ? confine(fitArea(area, room), whole, room) : first.placement(whole, room);
      const glideFrom = frame.width > 0 && !prefersReducedMotion() ? { x, y, scale } : undefined;
      setView((now) => (!area && now.isHeld ? now : { ...first, placement, glideFrom }));
    },
    follow(target: Target, isNewTurn: boolean, isSmooth: boolean) {
      const turned = {
        ...target,
        area: rotateArea(target.area, image, quarterTurns),
        around: rotateArea(target.around, image, quarterTurns),
      };
      const glideFrom = isSmooth ? { x, y, scale } : undefined;
      setView((now) => follow(now, turned, sizes, { isNewTurn, glideFrom }));
    },
    showWhole: () => setView((now) => held(now, { placement: fitWhole, isScaleChosen: false })),
    /** Switches between fitting the whole of a tall image and fitting its width. */
    fit: () =>
      setView((now) => {
        const placement = now.placement === fitWhole ? fitToRead : fitWhole;
        return held(now, { placement, isScaleChosen: false });
      }),
    rotate: (by: 1 | -1) =>
      setView((now) => ({ ...FIRST_VIEW, quarterTurns: (now.quarterTurns + by + 4) % 4 })),
  };
}

/** Keeps `target` in view as it changes, and as the frame and the rotation do. */
export function useFollowing(viewport: ViewportControl, target: Target | null): void {
  const isOnScreen = use(OnScreen);
  const followedTurn = useRef<number>(null);
  const { frame, quarterTurns } = viewport;
  const followTarget = useEffectEvent(() => {
    if (!target || frame.width === 0) return;
    const isSmooth = isOnScreen && target.cause !== "arrival" && !prefersReducedMotion();
    viewport.follow(target, target.turn !== followedTurn.current, isSmooth);
    followedTurn.current = target.turn;
  });
  const targetKey = JSON.stringify(target);
  useLayoutEffect(() => followTarget(), [targetKey, frame.width, frame.height, quarterTurns]);
}
