import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { holdsInput, OnScreen } from "../../commands";
import { afterPaint } from "./afterPaint";

/**
 * Longer than a held key takes to repeat, so that nothing is laid out for samples that are skipped.
 */
const LAYOUT_DELAY_MS = 50;
/**
 * The delay before a hidden pane that is laid out already is updated, so that this happens only
 * when the reviewer pauses.
 */
const RELAYOUT_DELAY_MS = 500;

/** One pane of one sample. */
export interface Pane {
  sample: string;
  content: ReactNode;
}

interface Buffers {
  front: Pane;
  /** The next sample's pane. During a swap it is still the previous sample's. */
  back?: Pane;
  /** Which of the two elements holds `front`. */
  frontSlot: number;
  /**
   * True while the panes have swapped only visually. Their order in the DOM, and which is inert,
   * change after the frame, which they would otherwise delay.
   */
  isSwapping: boolean;
}

function withFront(front: Pane, buffers: Buffers): Buffers {
  if (front.sample !== buffers.back?.sample) return { ...buffers, front };
  return {
    front,
    back: buffers.front,
    frontSlot: 1 - buffers.frontSlot,
    isSwapping: !buffers.isSwapping,
  };
}

const withBack = (back?: Pane) => (buffers: Buffers) => ({ ...buffers, back, isSwapping: false });

/**
 * Double buffering for a pane. It shows `shown`, with `next` laid out and painted invisibly behind
 * it, so that moving to the next sample only swaps the two.
 */
export function DoubleBuffer({ shown, next }: { shown: Pane; next: Pane | undefined }) {
  const [buffers, setBuffers] = useState<Buffers>({
    front: shown,
    frontSlot: 0,
    isSwapping: false,
  });
  if (buffers.front !== shown) setBuffers(withFront(shown, buffers));
  const { front, back, frontSlot, isSwapping } = buffers;
  const backElement = useRef<HTMLDivElement>(null);

  const wanted = next?.sample === shown.sample ? undefined : next;
  useEffect(() => {
    if (!isSwapping && back === wanted) return;
    const isLaidOut = !isSwapping && back?.sample === wanted?.sample;
    return afterPaint(
      () => setBuffers(withBack(wanted)),
      isLaidOut ? RELAYOUT_DELAY_MS : LAYOUT_DELAY_MS,
    );
  }, [front, back, wanted, isSwapping]);

  // Finish the swap before the next key or click, so that it reaches the visible pane, and at once
  // if the hidden pane has the focus.
  useLayoutEffect(() => {
    if (!isSwapping) return;
    const finish = () => setBuffers(withBack());
    if (backElement.current && holdsInput(backElement.current)) return finish();
    const listening = new AbortController();
    for (const name of ["keydown", "pointerdown"])
      addEventListener(name, () => flushSync(finish), { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, [isSwapping]);

  const elements = [
    <div key={frontSlot} className="pane-buffer" inert={isSwapping}>
      <OnScreen value>{front.content}</OnScreen>
    </div>,
    <div
      key={1 - frontSlot}
      className="pane-buffer pane-buffer-back"
      inert={!isSwapping}
      ref={backElement}
    >
      <OnScreen value={false}>{back?.content}</OnScreen>
    </div>,
  ];
  return isSwapping ? elements.reverse() : elements;
}
