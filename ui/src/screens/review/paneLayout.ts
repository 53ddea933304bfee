import { useState } from "react";
import type { Size } from "../../shared/image/viewport";
import { useLayout, useOverview } from "../../state";

/**
 * `tall`: the image has the full height, with the label and the runs beside it. `wide`: it has the
 * full width, with them below it. `beside`: the image and the label are above the runs.
 */
export type PaneLayout = "tall" | "wide" | "beside";

/**
 * The layout for an image. The one in use stays while the image is not far from suiting it, so that
 * the panes do not jump about in a set of mixed shapes.
 */
export function layoutFor({ width, height }: Size, inUse?: PaneLayout): PaneLayout {
  if (height === 0) return inUse ?? "beside";
  const ratio = width / height;
  const best = ratio >= 3.5 ? "wide" : height >= 650 ? "tall" : "beside";
  const stillSuits = {
    tall: height >= 450 && ratio < 3.5,
    wide: ratio >= 2.5,
    beside: best !== "tall" && ratio < 8,
  };
  return inUse && stillSuits[inUse] ? inUse : best;
}

/** The layout for the image on screen, and a switch that puts the label below it or beside it. */
export function usePaneLayout(image: Size | undefined) {
  const [suited, setSuited] = useState<PaneLayout>();
  const now = image && layoutFor(image, suited);
  if (now && now !== suited) setSuited(now);
  const automatic = now ?? "beside";

  const key = `review.stacked:${useOverview().path}`;
  const [chosen, choose] = useLayout<boolean | null>(key, null);
  const isStacked = chosen ?? automatic === "wide";
  const unstacked = automatic === "wide" ? "beside" : automatic;
  return {
    layout: isStacked ? "wide" : unstacked,
    // Switching back to what suits the image leaves the choice to the images again.
    toggleStacked: () => choose(isStacked === (automatic === "wide") ? !isStacked : null),
  } as const;
}
