// What an image pane remembers about its view, and how following a target changes that.

import { isWellInView, readableScale, showTarget, type Target } from "./following";
import { confine, fitToRead, type fitWhole, type Size, type Viewport } from "./viewport";

export interface View {
  quarterTurns: number;
  /** A function while the image is fitted, so that it follows the pane's size until it is moved. */
  placement: Viewport | typeof fitWhole;
  /** The person has moved or clicked the image, and has not pointed at anything since. */
  isHeld: boolean;
  /** The person has zoomed, so following only pans. */
  isScaleChosen: boolean;
  /** Where a smooth move to `placement` starts. */
  glideFrom?: Viewport;
}

export const FIRST_VIEW: View = {
  quarterTurns: 0,
  placement: fitToRead,
  isHeld: false,
  isScaleChosen: false,
};

/** The sizes of the rotated image and of its frame. */
export type Sizes = { shown: Size; frame: Size };

export const viewportOf = ({ placement }: View, { shown, frame }: Sizes) =>
  typeof placement === "function" ? placement(shown, frame) : confine(placement, shown, frame);

const isSame = (one: Viewport, other: Viewport) =>
  one.scale === other.scale && Math.hypot(one.x - other.x, one.y - other.y) < 1;

interface Following {
  /** Whether the target's turn has not been followed before. */
  isNewTurn: boolean;
  glideFrom?: Viewport;
}

/** The view that shows the target. A view that the person holds stays until they point elsewhere. */
export function follow(view: View, target: Target, sizes: Sizes, how: Following): View {
  const { shown, frame } = sizes;
  const now = viewportOf(view, sizes);
  if (view.isHeld && !(how.isNewTurn && target.cause === "move")) {
    // Someone who types the very words that they have in view wants the image to keep up again.
    const isTypingWhatIsShown =
      target.cause === "typing" &&
      target.lineHeight !== null &&
      isWellInView(target.area, now, frame);
    return isTypingWhatIsShown ? { ...view, isHeld: false, isScaleChosen: true } : view;
  }
  const scale = view.isScaleChosen ? now.scale : readableScale(target, now.scale, frame);
  const placement = confine(showTarget(target, now, scale, frame), shown, frame);
  if (isSame(placement, now)) return view.isHeld ? { ...view, isHeld: false } : view;
  return { ...view, placement, isHeld: false, glideFrom: how.glideFrom };
}
