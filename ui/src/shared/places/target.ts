import type { PlacesView } from "../../api/bindings";
import type { Target } from "../image/following";
import { boundsOf } from "../outlines/geometry";
import type { Spot } from "./places";
import type { Pointing } from "./pointing";
import { heightOf, startOf } from "./quads";

/** Of a long stretch of text, the image keeps only this many line heights in view. */
const LONGEST_TARGET = 14;
/** An outline that is this many times as high as its label's usual line is around several lines. */
const TALLEST_LINE = 3;

function usualLineHeight({ lines }: PlacesView): number {
  const heights = lines.map(heightOf).sort((one, other) => one - other);
  return heights[Math.floor(heights.length / 2)] ?? Infinity;
}

/** What the image keeps in view to show a spot. */
export function targetOf(spot: Spot, view: PlacesView, { cause, turn }: Pointing): Target {
  const lineHeight = Math.min(heightOf(spot.outline), TALLEST_LINE * usualLineHeight(view));
  return {
    area: boundsOf(startOf(spot.outline, LONGEST_TARGET * lineHeight)),
    around: boundsOf([...view.lines.flat(), ...spot.outline]),
    lineHeight: view.is_read || spot.exact ? lineHeight : null,
    cause,
    turn,
  };
}
