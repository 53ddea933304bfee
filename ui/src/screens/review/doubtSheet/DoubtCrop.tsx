import { ImageOff } from "lucide-react";
import { useState } from "react";
import { cropUrl, imageUrl, type ListedDoubt } from "../../../api";
import { classes } from "../../../components";
import { common, useText } from "../../../i18n";
import type { Outline, Point } from "../../../shared/outlines/geometry";
import { frameAround, heightOf, lengthOf } from "../../../shared/places/quads";
import { useLayout } from "../../../state";

/** In pixels of the screen: the most height that a line of text is drawn at, and the room beside an outline. */
const LINE_HEIGHT = 36;
const MARGIN = 8;
/** Long words are drawn smaller to fit, down to this fraction. Beyond that their end is cut off. */
const SMALLEST = 0.55;
/** Enlarged further, small print is only more blurred. */
const LARGEST = 2.5;

/** The scale to draw at. A line stays legible, and a whole region is fitted. */
function scaleFor(outline: Outline, isLine: boolean, [width, height]: Point): number {
  const [length, thickness] = [Math.max(1, lengthOf(outline)), Math.max(1, heightOf(outline))];
  const fitting = (width - 2 * MARGIN) / length;
  if (!isLine) return Math.min(fitting, (height - MARGIN) / thickness, LARGEST);
  const legible = Math.min(LARGEST, Math.min(LINE_HEIGHT, height - 1.5 * MARGIN) / thickness);
  return Math.max(SMALLEST * legible, Math.min(legible, fitting));
}

/** The image around a doubt, with its words outlined. With no place known, it is the whole image. */
export function DoubtCrop({ doubt, size }: { doubt: ListedDoubt; size: Point }) {
  const { noImage } = useText(common);
  const [inverted] = useLayout("review.inverted", false);
  const [failed, setFailed] = useState<string>();
  const { sample, image_version: version, first_line } = doubt;
  const outline = first_line ?? doubt.outline;
  const [width, height] = size;

  let source = imageUrl(sample, version, true);
  let mark;
  if (outline) {
    const scale = scaleFor(outline, first_line !== null, size);
    const box = { width: lengthOf(outline) * scale, height: heightOf(outline) * scale };
    const [left, top] = [Math.max(MARGIN, (width - box.width) / 2), (height - box.height) / 2];
    const frame = frameAround(
      outline,
      [left / scale, top / scale],
      [width / scale, height / scale],
    );
    const density = Math.min(devicePixelRatio, 3);
    source = cropUrl(sample, version, frame, [width * density, height * density]);
    mark = (
      <span
        className="doubt-crop-mark"
        data-approximate={doubt.approximate || undefined}
        style={{ left, top, ...box }}
      />
    );
  }
  return (
    <span className="doubt-crop" style={{ height }}>
      {failed === source ? (
        <ImageOff size={15} className="muted" aria-label={noImage} />
      ) : (
        <span style={{ width: outline ? width : "100%" }}>
          <img
            src={source}
            alt=""
            draggable={false}
            className={classes(inverted && "image-inverted")}
            onError={() => setFailed(source)}
          />
          {mark}
        </span>
      )}
    </span>
  );
}
