import type { JsonValue } from "../../api";
import { useText } from "../../i18n";
import { boundsOf, isBox, svgPoints, type Outline } from "./geometry";
import { strings } from "./strings";

const isPoint = (value: JsonValue) =>
  Array.isArray(value) && value.length === 2 && value.every((it) => typeof it === "number");

export const isOutline = (value: JsonValue): value is Outline =>
  Array.isArray(value) && value.length > 0 && value.every(isPoint);

/** A small drawing of an outline, with its size and position. */
export function OutlineValue({ outline }: { outline: Outline }) {
  const text = useText(strings);
  const { x, y, width, height } = boundsOf(outline);
  const shape = isBox(outline) ? text.box : text.corners(outline.length);
  const [left, top, across, down] = [x, y, width, height].map(Math.round);
  return (
    <span className="outline-value">
      <svg viewBox={`${x} ${y} ${width} ${height}`} aria-hidden>
        <polygon points={svgPoints(outline)} />
      </svg>
      {`${shape}, ${across} × ${down} @ ${left}, ${top}`}
    </span>
  );
}
