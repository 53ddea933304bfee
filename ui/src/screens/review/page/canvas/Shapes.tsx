// What is drawn over the page. Every outline here is in pixels of the screen.

import type { Match, RegionView, RunPage } from "../../../../api";
import { useSchemeNames, useText } from "../../../../i18n";
import {
  boundsOf,
  distance,
  edgesOf,
  handlesOf,
  isCorner,
  svgPoints,
  type Outline,
  type Point,
} from "../../../../shared/outlines/geometry";
import { PLAIN_TEXT } from "../../../../shared/outlines/regionNames";
import { LOSS_MARKS, lossOf } from "../results/loss";
import { strings } from "./strings";

const TAG_HEIGHT = 13;
const DIGIT_WIDTH = 6.5;
/** Plain text and narrower regions show their class only when they are pointed at or selected. */
const MIN_NAMED_WIDTH = 70;
const HANDLE = 8;
/** A shorter edge has no room for a handle in its middle. */
const SHORTEST_EDGE = 18;

/** The corner nearest to the top left, where its tag hangs. */
const anchorOf = (outline: Outline): Point =>
  outline.toSorted((a, b) => a[0] + a[1] - b[0] - b[1])[0] ?? [0, 0];

function areaOf({ outline }: RegionView): number {
  const { width, height } = boundsOf(outline);
  return width * height;
}

export function ReadingPath({ regions }: { regions: RegionView[] }) {
  const points = regions
    .filter(({ place }) => place !== null)
    .map(({ outline }) => anchorOf(outline))
    .map(([x, y]): Point => [x - TAG_HEIGHT / 2, y + TAG_HEIGHT / 2]);
  return <polyline className="reading-path" points={svgPoints(points)} />;
}

interface RegionShapesProps {
  regions: RegionView[];
  selected: string[];
  matches: Map<string, Match>;
}

/** The regions' outlines. Smaller ones are drawn on top, so that each can be clicked. */
export function RegionShapes({ regions, selected, matches }: RegionShapesProps) {
  const names = useSchemeNames();
  return regions
    .toSorted((a, b) => areaOf(b) - areaOf(a))
    .map((region) => {
      const { id, outline, place, rotation } = region;
      const match = matches.get(id);
      const loss = match && lossOf(match);
      const tag = `${place ?? ""}${loss && loss !== "none" ? LOSS_MARKS[loss] : ""}`;
      const tagWidth = Math.max(TAG_HEIGHT, tag.length * DIGIT_WIDTH + 4);
      const [x, y] = anchorOf(outline);
      const hidesName = region.class === PLAIN_TEXT || boundsOf(outline).width < MIN_NAMED_WIDTH;
      return (
        <g
          key={id}
          className="region-shape"
          data-loss={loss}
          data-ignored={region.ignore || undefined}
          data-selected={selected.includes(id) || undefined}
          data-quiet={hidesName || undefined}
        >
          <polygon data-region={id} points={svgPoints(outline)} />
          {tag && (
            <>
              <rect data-region={id} x={x - tagWidth} y={y} width={tagWidth} height={TAG_HEIGHT} />
              <text className="region-tag" x={x - tagWidth / 2} y={y + TAG_HEIGHT - 3}>
                {tag}
              </text>
            </>
          )}
          <text className="region-name" x={x + 2} y={y - 2}>
            {names.class(region.class)}
            {rotation > 0 && ` ${rotation}°`}
          </text>
        </g>
      );
    });
}

export function PredictedShapes({ regions }: Pick<RunPage, "regions">) {
  const text = useText(strings);
  const names = useSchemeNames();
  return regions.map(({ outline, iou, ...region }, index) => {
    const { x, y, width, height } = boundsOf(outline);
    return (
      <g key={index} className="region-predicted">
        <polygon points={svgPoints(outline)} />
        <text className="region-name" x={x + width - 2} y={y + height - 3}>
          {iou === null ? `${names.class(region.class)} · ${text.unpaired}` : iou.toFixed(2)}
        </text>
      </g>
    );
  });
}

export function Handles({ outline, held }: { outline: Outline; held: number | null }) {
  const text = useText(strings);
  const lengths = edgesOf(outline).map((edge) => distance(...edge));
  return handlesOf(outline).map(([x, y], handle) => {
    const corner = isCorner(handle);
    if (!corner && handle !== held && (lengths[(handle - 1) / 2] ?? 0) < SHORTEST_EDGE) return null;
    return (
      <rect
        key={handle}
        className="region-handle"
        data-handle={handle}
        data-held={handle === held || undefined}
        x={x - HANDLE / 2}
        y={y - HANDLE / 2}
        width={HANDLE}
        height={HANDLE}
        rx={corner ? 1 : HANDLE}
      >
        <title>{text.handleHint}</title>
      </rect>
    );
  });
}
