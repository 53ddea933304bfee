import { useRef, useState, type PointerEvent } from "react";
import { draftOf } from "../../../../shared/editor";
import { CLICK_TOLERANCE } from "../../../../shared/image/useFramePointer";
import type { ViewportControl } from "../../../../shared/image/useViewport";
import {
  addCorner,
  distance,
  isCorner,
  moveHandle,
  moveOutline,
  type Outline,
  type Point,
} from "../../../../shared/outlines/geometry";
import { putCaretAt } from "../../../../shared/places/caret";
import { toastError } from "../../../../state";
import { setOutline } from "../actions";
import { deleteCorner } from "../regions/useRegionCommands";
import { setPageFocus, type Page } from "../state";
import { saveOutlineAndHandle } from "./useOutlineCommands";

interface Press {
  /** In pixels of the screen. */
  from: Point;
  last: Point;
  region: string | null;
  handle: number | null;
  dragged: boolean;
}

const positionOf = (event: PointerEvent): Point => [event.clientX, event.clientY];

/**
 * Puts the caret on the word at a point of a region. Only a click in the region that was selected
 * already starts editing, so that after selecting one the keys still act on regions.
 */
function clickWord({ id, regions, selected }: Page, region: string | null, at: Point) {
  const clicked = regions.find((it) => it.id === region);
  if (!clicked?.kind) return;
  const textId = { sample: id, region: clicked.id };
  const { text } = draftOf({ ...textId, name: "label" }, clicked.content).state;
  const wasSelected = selected.length === 1 && selected[0] === clicked.id;
  putCaretAt(textId, text ?? "", at, wasSelected && clicked.kind === "text").catch(toastError);
}

/**
 * The select tool. A click selects a region, and a word in it. A drag moves the selected region or one of its
 * handles. A drag anywhere else pans the page, even on another region, since regions cover most of
 * it.
 */
export function useDragging(page: Page, { scale, pan, fit, hold }: ViewportControl) {
  const { id, region, sample } = page;
  const press = useRef<Press>(null);
  const lastClick = useRef<Press>(null);
  const [outline, showOutline] = useState<Outline>();

  function reshaped(event: PointerEvent, { from, handle, region: pressed }: Press) {
    if (!region || (handle === null && pressed !== region.id)) return undefined;
    const along = (axis: 0 | 1) => Math.round((positionOf(event)[axis] - from[axis]) / scale);
    const by: Point = [along(0), along(1)];
    if (handle === null) return { outline: moveOutline(region.outline, by, sample.image), handle };
    const isFreeform = event.ctrlKey || event.metaKey;
    return moveHandle({ outline: region.outline, handle }, by, sample.image, isFreeform);
  }

  return {
    /** The selected region's outline, while it is being dragged. */
    outline,
    press(event: PointerEvent) {
      hold();
      const pressed = event.target instanceof SVGElement ? event.target.dataset : {};
      press.current = {
        from: positionOf(event),
        last: positionOf(event),
        region: pressed.region ?? null,
        handle: pressed.handle === undefined ? null : Number(pressed.handle),
        dragged: false,
      };
    },
    move(event: PointerEvent) {
      const now = press.current;
      if (!now || (!now.dragged && distance(now.from, positionOf(event)) < CLICK_TOLERANCE)) return;
      const changed = reshaped(event, now);
      if (changed) showOutline(changed.outline);
      else pan({ x: event.clientX - now.last[0], y: event.clientY - now.last[1] });
      press.current = { ...now, last: positionOf(event), dragged: true };
    },
    /** `at` is in pixels of the image. */
    release(event: PointerEvent, at: Point) {
      const now = press.current;
      if (!now) return;
      lastClick.current = now.dragged ? null : now;
      const changed = now.dragged && reshaped(event, now);
      if (changed && region) {
        setOutline(id, region.id, changed.outline);
        setPageFocus(id, { handle: changed.handle });
      } else if (now.handle !== null) setPageFocus(id, { handle: now.handle });
      else if (!now.dragged) {
        page.choose(now.region, event.shiftKey);
        if (!event.shiftKey) clickWord(page, now.region, at);
      }
    },
    end: () => {
      press.current = null;
      showOutline(undefined);
    },
    doubleClick() {
      const { handle = null, region: pressed } = lastClick.current ?? {};
      lastClick.current = null;
      if (handle === null || !region) {
        if (pressed === null) fit();
        return;
      }
      if (isCorner(handle)) deleteCorner(id, region, handle);
      else saveOutlineAndHandle(page, addCorner({ outline: region.outline, handle }));
    },
  };
}
