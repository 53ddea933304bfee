import { Eye } from "lucide-react";
import { useDeferredValue, useId, useRef } from "react";
import { imageUrl, type MatchKind, type RegionView, type SampleView } from "../../../../api";
import { classes } from "../../../../components";
import { useText } from "../../../../i18n";
import { useSize } from "../../../../shared/image/useViewport";
import { rotatedSize, type Size } from "../../../../shared/image/viewport";
import { CommandButton } from "../../../../shared/keymap/CommandButton";
import { useReviewCommands } from "../../../../shared/keymap/keys";
import { boundsOf, boxBetween, svgPoints } from "../../../../shared/outlines/geometry";
import { useLayout } from "../../../../state";
import { Rendered } from "../../../../shared/rendered/Rendered";
import { useContent } from "../content";
import { strings } from "./strings";

const GAP = 8;
const LARGEST_SCALE = 2;
/** About what a Latin letter and a line take in rendered text, in pixels. */
const LETTER_WIDTH = 7.5;
const LINE_HEIGHT = 22;

const scaleToFit = (size: Size, room: Size, largest = LARGEST_SCALE) =>
  Math.max(0, Math.min(room.width / size.width, room.height / size.height, largest)) || 0;

/** The width at which text wraps to about the shape of its crop. */
function wrappingWidth(text: string, crop: Size): number | undefined {
  const wide = text.match(/[\u2e80-\uffff]/g)?.length ?? 0;
  const length = (text.length + wide) * LETTER_WIDTH;
  const lines = Math.round(Math.sqrt((length * crop.height) / (LINE_HEIGHT * crop.width)));
  return lines > 1 ? (1.1 * length) / lines : undefined;
}

type Shape = Pick<RegionView, "outline" | "rotation">;

/** The part of the image inside an outline, turned upright. */
function Crop({ sample: { id, image }, outline, rotation }: Shape & { sample: SampleView }) {
  const clip = useId();
  const bounds = boundsOf(outline);
  const { width, height } = rotatedSize(bounds, rotation / 90);
  const x = bounds.x + bounds.width / 2;
  const y = bounds.y + bounds.height / 2;
  return (
    <svg viewBox={`${x - width / 2} ${y - height / 2} ${width} ${height}`} aria-hidden>
      <clipPath id={clip}>
        <polygon points={svgPoints(outline)} />
      </clipPath>
      <g transform={`rotate(${-rotation} ${x} ${y})`}>
        <image
          href={imageUrl(id, image.version)}
          width={image.width}
          height={image.height}
          clipPath={`url(#${clip})`}
        />
      </g>
    </svg>
  );
}

function Fitted({ kind, markup, size }: { kind: MatchKind; markup: string; size: Size }) {
  const element = useRef<HTMLDivElement>(null);
  const scale = scaleToFit(useSize(element), size, 2 * LARGEST_SCALE);
  const maxWidth = kind === "text" ? wrappingWidth(markup, size) : undefined;
  return (
    <div
      ref={element}
      className="compare-fitted"
      style={{ maxWidth, transform: `translate(-50%, -50%) scale(${scale})` }}
    >
      <Rendered kind={kind} markup={markup} />
    </div>
  );
}

interface CompareProps {
  sample: SampleView;
  /** The region to compare. Without one, the sample's label is compared with its whole image. */
  region?: RegionView;
  kind: MatchKind;
}

/** The content drawn next to its part of the image, or blinking over it. */
export function Compare({ sample, region, kind }: CompareProps) {
  const text = useText(strings);
  const stage = useRef<HTMLDivElement>(null);
  const room = useSize(stage);
  const markup = useDeferredValue(useContent(sample, region?.id));
  const [blinking, setBlinking] = useLayout("review.blinking", false);
  const blink = () => setBlinking(!blinking);
  useReviewCommands("runs", { blink });

  const { image } = sample;
  const shape = region ?? { outline: boxBetween([0, 0], [image.width, image.height]), rotation: 0 };
  const crop = rotatedSize(boundsOf(shape.outline), shape.rotation / 90);
  // A whole image is already in the pane above.
  const showsCrop = image.state === "ok" && (blinking || region !== undefined);
  const beside = scaleToFit(crop, { ...room, width: (room.width - GAP) / 2 });
  const below = scaleToFit(crop, { ...room, height: (room.height - GAP) / 2 });
  const scale = blinking ? scaleToFit(crop, room) : Math.max(beside, below);
  const size = showsCrop ? { width: crop.width * scale, height: crop.height * scale } : room;

  return (
    <section className="pane compare" aria-label={text.compare}>
      <header className="pane-bar">
        <h3>{text.compare}</h3>
        <span className="spacer" />
        <CommandButton
          command="blink"
          variant="ghost"
          icon={Eye}
          aria-pressed={blinking}
          onClick={blink}
        >
          {text.blink}
        </CommandButton>
      </header>
      <div
        ref={stage}
        className={classes("compare-stage", blinking && showsCrop && "compare-blinking")}
        style={{ gap: GAP, flexDirection: beside > below ? "row" : "column" }}
      >
        {showsCrop && (
          <figure style={size} title={text.image}>
            <Crop sample={sample} outline={shape.outline} rotation={shape.rotation} />
          </figure>
        )}
        <figure className="compare-rendered" style={size} title={text.label}>
          <Fitted kind={kind} markup={markup} size={size} />
        </figure>
      </div>
    </section>
  );
}
