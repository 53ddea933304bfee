import { useRef } from "react";
import { newGesture } from "../../../../shared/editor";
import { useReviewCommands } from "../../../../shared/keymap/keys";
import {
  addCorner,
  moveHandle,
  moveOutline,
  type OutlineWithHandle,
  type Point,
} from "../../../../shared/outlines/geometry";
import { setOutline } from "../actions";
import { setPageFocus, type Page } from "../state";

/** Nudges that follow each other this closely are undone together. */
const SAME_GESTURE_MS = 700;
const LARGE_STEP = 10;

/** The step that a shortcut with an arrow in it asks for. */
export function stepOf(key: string): Point {
  const size = key.includes("Shift") ? LARGE_STEP : 1;
  const along = (less: string, more: string) =>
    size * (Number(key.endsWith(more)) - Number(key.endsWith(less)));
  return [along("Left", "Right"), along("Up", "Down")];
}

export function saveOutlineAndHandle(
  { id, region }: Page,
  { outline, handle }: OutlineWithHandle,
  gesture?: string,
): void {
  if (region) setOutline(id, region.id, outline, gesture);
  setPageFocus(id, { handle });
}

/** Moving and reshaping from the keyboard. */
export function useOutlineCommands(page: Page, active: boolean): void {
  const { id, region, handle, tool } = page;
  const last = useRef({ region: "", time: 0, gesture: "" });
  const outline = region?.outline ?? [];
  const enabled = active && region !== undefined && tool !== "split" && tool !== "polygon";

  function nudge(key = "") {
    if (!region) return;
    const time = performance.now();
    const continuesGesture =
      last.current.region === region.id && time - last.current.time < SAME_GESTURE_MS;
    const gesture = continuesGesture ? last.current.gesture : newGesture();
    last.current = { region: region.id, time, gesture };
    const by = stepOf(key);
    const { image } = page.sample;
    if (handle === null) setOutline(id, region.id, moveOutline(outline, by, image), gesture);
    else saveOutlineAndHandle(page, moveHandle({ outline, handle }, by, image), gesture);
  }

  const stepHandle = (by: 1 | -1) => () => {
    const count = 2 * outline.length;
    setPageFocus(id, {
      handle: handle === null ? 0 : (handle + by + count) % count,
      tool: "select",
    });
  };

  function letGo() {
    if (tool !== "select") setPageFocus(id, { tool: "select" });
    else if (handle !== null) setPageFocus(id, { handle: null });
    else page.choose(null);
  }

  useReviewCommands("outlines", {
    nudge: { enabled, run: nudge, keysLabel: "Alt+←↑↓→", palette: false },
    nextHandle: { enabled, run: stepHandle(1) },
    previousHandle: { enabled, run: stepHandle(-1) },
    addCorner: {
      enabled,
      run: () => saveOutlineAndHandle(page, addCorner({ outline, handle: handle ?? 0 })),
    },
    letGo,
  });
}
