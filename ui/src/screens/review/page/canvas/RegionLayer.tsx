import { useEffectEvent, useLayoutEffect, type PointerEvent } from "react";
import type { Match, RunPage } from "../../../../api";
import type { ViewportControl } from "../../../../shared/image/useViewport";
import { fitWhole } from "../../../../shared/image/viewport";
import { useReviewCommands } from "../../../../shared/keymap/keys";
import {
  boundsOf,
  svgPoints,
  clampToImage,
  type Outline,
  type Point,
} from "../../../../shared/outlines/geometry";
import type { Page } from "../state";
import { Handles, PredictedShapes, ReadingPath, RegionShapes } from "./Shapes";
import { useDragging } from "./useDragging";
import { useDrawing } from "./useDrawing";

/** The regions have badges once the page is this many times as large as when it is fitted. */
const ZOOMED = 1.25;

export interface Drawn {
  page: Page;
  /** The focused run's worst match for each region. */
  matches: Map<string, Match>;
  predicted: RunPage["regions"];
  /** The outline that a doubt would give the selected region. */
  suggested: Outline | null;
}

interface RegionLayerProps extends Drawn {
  viewport: ViewportControl;
  newClass: string;
}

/**
 * The SVG over the image, which handles its pointer events. It is drawn in pixels of the screen, so
 * lines and letters keep their size.
 */
export function RegionLayer({ page, viewport, newClass, ...drawn }: RegionLayerProps) {
  const { region, tool } = page;
  const { x, y, scale } = viewport;
  const dragging = useDragging(page, viewport);
  const drawing = useDrawing(page, scale, newClass);
  const selecting = tool === "select";

  const onScreen = (outline: Outline) =>
    outline.map((at): Point => [x + at[0] * scale, y + at[1] * scale]);
  function onImage({ currentTarget, clientX, clientY }: PointerEvent): Point {
    const { left, top } = currentTarget.getBoundingClientRect();
    const at: Point = [
      Math.round((clientX - left - x) / scale),
      Math.round((clientY - top - y) / scale),
    ];
    return tool === "split" ? at : clampToImage(at, page.sample.image);
  }

  // The page stays still while regions are drawn, or several are selected.
  const zoomToSelection = useEffectEvent(() => {
    if (selecting && page.kept.length === 0)
      viewport.show(region ? boundsOf(region.outline) : null);
  });
  // This runs before the image follows a word of the region, which then has the last say.
  useLayoutEffect(() => zoomToSelection(), [region?.id]);
  useReviewCommands("image", {
    zoomToRegion: {
      enabled: selecting && region !== undefined,
      run: () => region && viewport.zoomTo(boundsOf(region.outline)),
    },
  });

  function onPointerDown(event: PointerEvent) {
    event.stopPropagation();
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    // Leave the editor, which saves what was typed and gives the keys back to the regions.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    getSelection()?.removeAllRanges();
    if (selecting) dragging.press(event);
    else drawing.press(onImage(event));
  }

  const regions = page.regions.map((it) => ({
    ...it,
    outline: onScreen((it === region && dragging.outline) || it.outline),
  }));
  const current = regions.find((it) => it.id === region?.id);

  return (
    <svg
      className="region-layer"
      data-tool={tool}
      data-zoomed={scale > ZOOMED * fitWhole(viewport.shown, viewport.frame).scale || undefined}
      onPointerDown={onPointerDown}
      onPointerMove={(event) =>
        selecting ? dragging.move(event) : drawing.move(onImage(event), event.buttons === 1)
      }
      onPointerUp={(event) => {
        if (selecting) dragging.release(event, onImage(event));
        else drawing.release(onImage(event));
        dragging.end();
      }}
      onPointerCancel={dragging.end}
      onDoubleClick={(event) => {
        event.stopPropagation();
        if (selecting) dragging.doubleClick();
      }}
    >
      <ReadingPath regions={regions} />
      <RegionShapes regions={regions} selected={page.selected} matches={drawn.matches} />
      <PredictedShapes
        regions={drawn.predicted.map((it) => ({ ...it, outline: onScreen(it.outline) }))}
      />
      {drawn.suggested && (
        <polygon className="region-suggested" points={svgPoints(onScreen(drawn.suggested))} />
      )}
      {selecting && current && <Handles outline={current.outline} held={page.handle} />}
      <polygon className="region-sketch" points={svgPoints(onScreen(drawing.shown))} />
    </svg>
  );
}
