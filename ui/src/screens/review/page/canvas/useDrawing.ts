import { useState } from "react";
import { clamp } from "../../../../shared/image/viewport";
import { useReviewCommands } from "../../../../shared/keymap/keys";
import {
  boundsOf,
  boxBetween,
  distance,
  lineOf,
  type Cut,
  type Outline,
  type Point,
} from "../../../../shared/outlines/geometry";
import { reshape } from "../actions";
import { setPageFocus, type Page } from "../state";
import { stepOf } from "./useOutlineCommands";

// These are in pixels of the screen, since a hand's precision does not depend on the zoom.
const SMALLEST_SHAPE = 4;
const SNAP_DISTANCE = 7;
const TRACE_TOLERANCE = 2;

const MIDDLE: Cut = { upright: false, fraction: 0.5 };
const CUT_STEP = 0.02;

/**
 * The drawing and splitting tools. The positions that they are given are in pixels of the image.
 */
export function useDrawing(page: Page, scale: number, newClass: string) {
  const { id, tool, region } = page;
  const [sketch, setSketch] = useState({ tool, points: [] as Outline, cut: MIDDLE });
  if (sketch.tool !== tool) setSketch({ tool, points: [], cut: MIDDLE });
  const [hover, setHover] = useState<Point>();
  const { points, cut } = sketch;
  const first = points[0];
  const last = points.at(-1);
  const setPoints = (points: Outline) => setSketch((now) => ({ ...now, points }));
  const isNear = (a: Point | undefined, b: Point) => a && distance(a, b) * scale < SNAP_DISTANCE;

  function finish(outline: Outline) {
    setPoints([]);
    const { width, height } = boundsOf(outline);
    if (outline.length < 3 || Math.min(width, height) * scale < SMALLEST_SHAPE) return;
    const tolerance = TRACE_TOLERANCE / scale;
    setPageFocus(id, { tool: "select" });
    if (tool === "retrace" && region) {
      return reshape(id, { kind: "retrace", region: region.id, outline, tolerance });
    }
    const after = region?.place ? region.id : null;
    const thinned = tool === "trace" && { tolerance };
    reshape(id, { kind: "draw", outline, class: newClass, after, ...thinned });
  }

  function split(line: [Point, Point]) {
    setPoints([]);
    if (!region || isNear(...line)) return;
    setPageFocus(id, { tool: "select" });
    reshape(id, { kind: "split", region: region.id, line });
  }

  function moveCut(key = "") {
    const [x, y] = stepOf(key);
    const upright = x !== 0;
    const fraction = clamp(cut.fraction + (x + y) * CUT_STEP, CUT_STEP, 1 - CUT_STEP);
    setSketch({
      ...sketch,
      cut: upright === cut.upright ? { upright, fraction } : { ...MIDDLE, upright },
    });
  }

  const cutLine = tool === "split" && region ? lineOf(cut, region.outline) : undefined;
  useReviewCommands("outlines", {
    moveCut: { enabled: tool === "split", run: moveCut, keysLabel: "←↑↓→", palette: false },
    finish: {
      enabled: tool === "split" || points.length > 2,
      run: () => (cutLine ? split(cutLine) : finish(points)),
    },
    takeBackCorner: { enabled: tool === "polygon", run: () => setPoints(points.slice(0, -1)) },
  });

  function shown(): Outline {
    if (!first || !last) return cutLine ?? [];
    if (tool === "box") return boxBetween(first, last);
    return tool === "polygon" && hover ? [...points, hover] : points;
  }

  return {
    shown: shown(),
    press(at: Point) {
      setHover(at);
      if (tool !== "polygon") setPoints([at]);
      // The second press of a double click lands on the last corner.
      else if (!isNear(first, at) && !isNear(last, at)) setPoints([...points, at]);
      else if (points.length > 2) finish(points);
    },
    move(at: Point, pressed: boolean) {
      if (!first) return;
      if (tool === "polygon") setHover(at);
      else if (!pressed) setPoints([]);
      else if (tool === "box" || tool === "split") setPoints([first, at]);
      else setSketch((now) => ({ ...now, points: [...now.points, at] }));
    },
    release(at: Point) {
      if (!first || tool === "polygon") return;
      if (tool === "split") split([first, at]);
      else finish(tool === "box" ? boxBetween(first, at) : [...points, at]);
    },
  };
}
