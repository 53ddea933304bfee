import { Contrast, ImageOff, RotateCw, Scan, ZoomIn, ZoomOut } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { imageUrl, type ImageInfo, type SampleView } from "../../api";
import { classes, Empty } from "../../components";
import { useLocalised, useText } from "../../i18n";
import { useLayout } from "../../state";
import { CommandButton } from "../keymap/CommandButton";
import { useReviewCommands } from "../keymap/keys";
import { AllowFolder } from "./AllowFolder";
import type { Target } from "./following";
import { strings } from "./strings";
import { useFramePointer, type PointerActions } from "./useFramePointer";
import { useSource } from "./useSource";
import { useFollowing, useViewport, type ViewportControl } from "./useViewport";
import type { Point } from "./viewport";

const ZOOM_STEP = 1.4;
/** From here up, smoothing would blur the strokes that are being checked. */
const CRISP_FROM_SCALE = 2;
const PAN_STEPS: Record<string, Point> = {
  "Shift+ArrowLeft": { x: 100, y: 0 },
  "Shift+ArrowRight": { x: -100, y: 0 },
  "Shift+ArrowUp": { x: 0, y: 100 },
  "Shift+ArrowDown": { x: 0, y: -100 },
};

interface ViewerOptions extends PointerActions {
  /** Drawn over the image, and takes its pointer events. An image with a layer starts whole, and cannot be rotated. */
  layer?: (viewport: ViewportControl) => ReactNode;
  /** Drawn over the image and its layer. */
  overlay?: (viewport: ViewportControl) => ReactNode;
  /** More buttons for the pane's heading. */
  buttons?: (viewport: ViewportControl) => ReactNode;
  target?: Target | null;
}

interface ImagePaneProps extends ViewerOptions {
  sample: Pick<SampleView, "id" | "image">;
}

export function ImagePane({ sample: { id, image }, ...options }: ImagePaneProps) {
  const text = useText(strings);
  const localised = useLocalised();
  const [unreadable, setUnreadable] = useState<ImageInfo | null>(null);
  const url = imageUrl(id, image.version);
  const state = image.state === "ok" && unreadable === image ? "broken" : image.state;
  return (
    <section className="pane image-pane" aria-label={text.image} data-image={state}>
      {state === "ok" ? (
        <ImageViewer url={url} image={image} onError={() => setUnreadable(image)} {...options} />
      ) : (
        <Empty
          icon={ImageOff}
          title={text[state]}
          hint={
            <>
              <span className="mono">{image.folder ?? image.path}</span>
              {image.refusal && `: ${localised(image.refusal)}`}
            </>
          }
        >
          {image.folder !== undefined && <AllowFolder folder={image.folder} />}
        </Empty>
      )}
    </section>
  );
}

interface ImageViewerProps extends ViewerOptions {
  url: string;
  image: ImageInfo;
  onError: () => void;
}

function ImageViewer(props: ImageViewerProps) {
  const { url, image, layer, overlay, buttons, target = null, onError } = props;
  const text = useText(strings);
  const frame = useRef<HTMLDivElement>(null);
  const [inverted, setInverted] = useLayout("review.inverted", false);
  const viewport = useViewport(url, image, frame, layer !== undefined);
  const pointerHandlers = useFramePointer(viewport, props);
  useFollowing(viewport, target);
  const { x, y, scale, shown, quarterTurns, zoom, pan, fit, actualSize, rotate } = viewport;
  const source = useSource(url, image, scale);
  const zoomIn = () => zoom(ZOOM_STEP);
  const zoomOut = () => zoom(1 / ZOOM_STEP);
  const invert = () => setInverted(!inverted);

  useReviewCommands("image", {
    zoomIn,
    zoomOut,
    fit,
    actualSize,
    ...(!layer && { rotate: () => rotate(1), rotateBack: () => rotate(-1) }),
    invert,
    pan: {
      run: (key = "") => pan(PAN_STEPS[key] ?? { x: 0, y: 0 }),
      keysLabel: "Shift+←↑↓→",
      palette: false,
    },
  });

  const width = image.width * scale;
  const height = image.height * scale;
  return (
    <>
      <header className="pane-bar">
        <h3>{text.image}</h3>
        <span className="muted truncate" title={`${image.path}\n${text.hint}`}>
          {image.width} × {image.height}
        </span>
        <span className="spacer" />
        {buttons?.(viewport)}
        <CommandButton command="zoomOut" icon={ZoomOut} onClick={zoomOut} />
        <CommandButton
          command="actualSize"
          variant="ghost"
          className="image-scale"
          onClick={actualSize}
        >
          {Math.round(scale * 100)}%
        </CommandButton>
        <CommandButton command="zoomIn" icon={ZoomIn} onClick={zoomIn} />
        <CommandButton command="fit" icon={Scan} onClick={fit} />
        {!layer && <CommandButton command="rotate" icon={RotateCw} onClick={() => rotate(1)} />}
        <CommandButton command="invert" icon={Contrast} aria-pressed={inverted} onClick={invert} />
      </header>
      <div
        ref={frame}
        className="image-frame"
        data-gliding={viewport.isGliding || undefined}
        {...pointerHandlers}
      >
        <img
          key={url}
          src={source}
          alt={image.path}
          draggable={false}
          onError={onError}
          className={classes(
            scale >= CRISP_FROM_SCALE && "image-crisp",
            inverted && "image-inverted",
          )}
          style={{
            width,
            height,
            // CSS rotates about the centre, so the unrotated box is centred on where the rotated
            // image goes.
            left: Math.round(x + (shown.width * scale - width) / 2),
            top: Math.round(y + (shown.height * scale - height) / 2),
            transform: quarterTurns ? `rotate(${quarterTurns * 90}deg)` : undefined,
          }}
        />
        {layer?.(viewport)}
        {overlay?.(viewport)}
      </div>
    </>
  );
}
