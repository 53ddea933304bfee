import type { EditorView } from "@codemirror/view";
import { useEffect, useLayoutEffect, useRef, useState, type RefObject } from "react";
import { createPortal } from "react-dom";
import { imageUrl, type SampleView } from "../../api";
import { classes } from "../../components";
import { useLayout } from "../../state";
import { useReviewCommands } from "../keymap/keys";
import { useEditing } from "./caret";
import { placeAt } from "./places";
import { keyOf, usePointing } from "./pointing";
import { straighten } from "./quads";
import { placeStrip } from "./stripPosition";
import { usePlaces } from "./usePlaces";

/** The height that the image's line is drawn at, in pixels of the screen. */
const LINE_HEIGHT = 26;

interface LineStripProps {
  sample: Pick<SampleView, "id" | "image">;
  region?: string;
  text: string;
}

/** Whether the mouse has moved onto the strip since the last key. The strip itself takes no pointer events. */
function useIsUnderMouse(editor: EditorView, strip: RefObject<HTMLElement | null>) {
  const [isUnderMouse, setUnderMouse] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    const onMove = ({ clientX: x, clientY: y }: MouseEvent) => {
      const box = strip.current?.getBoundingClientRect();
      setUnderMouse(!!box && x >= box.left && x <= box.right && y >= box.top && y <= box.bottom);
    };
    for (const name of ["mousemove", "mouseup"] as const)
      addEventListener(name, onMove, { signal });
    editor.dom.addEventListener("keydown", () => setUnderMouse(false), { signal });
    return () => listening.abort();
  }, [editor, strip]);
  return isUnderMouse;
}

function Strip({ sample, region, text, editor }: LineStripProps & { editor: EditorView }) {
  const id = { sample: sample.id, region };
  const element = useRef<HTMLDivElement>(null);
  const [inverted] = useLayout("review.inverted", false);
  const isUnderMouse = useIsUnderMouse(editor, element);
  const { view } = usePlaces(id, text);
  const { cursor } = usePointing(id);
  useLayoutEffect(() => placeStrip(editor));

  const place = view && cursor?.kind === "caret" && placeAt(view.places, text, cursor.from);
  // Without a reading the lines are guesses, and a wrong line would mislead.
  if (!place || !(view.is_read || place.exact)) return null;
  const line = view.lines[place.line] ?? place.outline;
  const { matrix, wordWidth } = straighten(line, place.outline, LINE_HEIGHT);
  const { version, width, height } = sample.image;
  return (
    <div
      ref={element}
      className={classes("line-strip", isUnderMouse && "line-strip-faded")}
      data-from={place.from}
      aria-hidden
    >
      <div className="line-strip-word" style={{ width: wordWidth }}>
        <img
          src={imageUrl(sample.id, version)}
          alt=""
          className={classes(inverted && "image-inverted")}
          style={{ width, height, transform: `matrix(${matrix.join()})` }}
        />
        <span data-approximate={!place.exact || undefined} />
      </div>
    </div>
  );
}

/** The image's line at the caret, straightened, above the line that is being edited. */
export function LineStrip(props: LineStripProps) {
  const { sample, region } = props;
  const key = keyOf({ sample: sample.id, region });
  const editor = useEditing(({ editing }) => (editing?.key === key ? editing.editor : null));
  const [isWanted, setWanted] = useLayout("review.lineStrip", true);
  useReviewCommands("image", { lineStrip: () => setWanted(!isWanted) });
  if (!editor || !isWanted || sample.image.state !== "ok") return null;
  return createPortal(<Strip {...props} editor={editor} />, editor.dom);
}
