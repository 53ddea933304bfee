import { useLayoutEffect, useState, type ComponentProps } from "react";
import type { CallError, PlacesView, PlaceView } from "../../api";
import { useLocalised, useText } from "../../i18n";
import { toastError } from "../../state";
import { leaveEditor } from "../editor/leaveEditor";
import { ImagePane } from "../image/ImagePane";
import type { ViewportControl } from "../image/useViewport";
import type { Point } from "../image/viewport";
import { svgPoints } from "../outlines/geometry";
import { putCaretAt } from "./caret";
import { placeNear, spotsOf, type Mark, type Spot } from "./places";
import { keyOf, stopPointing, usePointing } from "./pointing";
import { lengthen } from "./quads";
import { strings } from "./strings";
import { Switches, useFollowingSwitch, useUnlabelledSwitch } from "./Switches";
import { targetOf } from "./target";
import { usePlaces } from "./usePlaces";

/** Keeps an outline off its word's first and last letters, in pixels of the screen. */
const OUTLINE_MARGIN = 2;

interface SpotsProps {
  kind: Mark["kind"] | "hover" | "unlabelled";
  spots: readonly Spot[];
  viewport: ViewportControl;
}

function Spots({ kind, spots, viewport }: SpotsProps) {
  return spots.map(({ outline, exact }, index) => {
    const inFrame = outline.map(([x, y]) => viewport.toFrame({ x, y }));
    const corners = inFrame.map(({ x, y }): [number, number] => [x, y]);
    const points = svgPoints(lengthen(corners, OUTLINE_MARGIN));
    return (
      <g key={index} className="spot" data-spot={kind} data-approximate={!exact || undefined}>
        <polygon className="spot-halo" points={points} />
        <polygon points={points} />
      </g>
    );
  });
}

function UnlabelledCount({ view, error }: { view?: PlacesView; error: CallError | null }) {
  const text = useText(strings);
  const localised = useLocalised();
  const count = view && (view.is_read ? text.unlabelled(view.unlabelled.length) : text.notRead);
  const message = error ? localised(error.localised) : count;
  return (
    message && (
      <p className="unlabelled-count" role="status">
        {message}
      </p>
    )
  );
}

interface PlacedImageProps extends Pick<ComponentProps<typeof ImagePane>, "sample" | "layer"> {
  region?: string;
  /** The label, or the region's content, as it is on screen. */
  text: string;
  /** Whether a click on a word puts the caret there. */
  clickable?: boolean;
  /** Keeps the image from following, as it must while something is being drawn on it. */
  still?: boolean;
}

/** An image that outlines and follows what is pointed at in its text. */
export function PlacedImage({ sample, layer, region, text, clickable, still }: PlacedImageProps) {
  const id = { sample: sample.id, region };
  const key = keyOf(id);
  const words = useText(strings);
  const pointing = usePointing(id);
  const [isFollowing] = useFollowingSwitch();
  const [showsUnlabelled] = useUnlabelledSwitch();
  const [hover, setHover] = useState<{ key: string; place?: PlaceView }>();
  const isHovered = hover?.key === key;
  useLayoutEffect(() => () => stopPointing({ sample: sample.id, region }), [sample.id, region]);

  // Places are read only when something needs them, so that a plain move to a sample costs no more.
  const { doubt, cursor } = pointing;
  const isNeeded = Boolean(doubt ?? cursor) || showsUnlabelled || isHovered;
  const { view, error } = usePlaces(id, text, isNeeded && sample.image.state === "ok");
  const spotsFor = (mark?: Mark) => (mark && view ? spotsOf(mark, view, text) : []);
  const doubtSpots = spotsFor(doubt);
  const cursorSpots = spotsFor(cursor);
  const [followed] = cursor ? cursorSpots : doubtSpots;
  const isGuessed = followed?.exact === false && view?.is_read === false && region === undefined;
  const hovered = isHovered && view?.is_read && hover.place ? [hover.place] : [];
  const unlabelled = (showsUnlabelled && view?.unlabelled) || [];

  function onHover(point: Point | null) {
    const place = point && view ? placeNear(view.places, [point.x, point.y]) : undefined;
    if (!point) setHover(undefined);
    else if (!isHovered || place !== hover.place) setHover({ key, place });
  }

  function onClick({ x, y }: Point) {
    putCaretAt(id, text, [x, y], true).then((isOnWord) => isOnWord || leaveEditor(), toastError);
  }

  return (
    <ImagePane
      sample={sample}
      layer={layer}
      target={followed && view && isFollowing && !still ? targetOf(followed, view, pointing) : null}
      {...(clickable && { onHover, onClick })}
      buttons={(viewport) => <Switches viewport={viewport} />}
      overlay={(viewport) => (
        <>
          <svg className="spots" aria-hidden>
            <Spots
              kind="unlabelled"
              spots={unlabelled.map(({ outline }) => ({ outline, exact: true }))}
              viewport={viewport}
            />
            <Spots kind="hover" spots={hovered} viewport={viewport} />
            <Spots kind="doubt" spots={doubtSpots} viewport={viewport} />
            {cursor && <Spots kind={cursor.kind} spots={cursorSpots} viewport={viewport} />}
          </svg>
          {showsUnlabelled && <UnlabelledCount view={view} error={error} />}
          {!showsUnlabelled && isGuessed && <p className="unlabelled-count">{words.guessed}</p>}
        </>
      )}
    />
  );
}
