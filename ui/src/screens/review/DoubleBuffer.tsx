import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { holdsInput, OnScreen } from "../../commands";
import { afterPaint } from "./afterPaint";

/** Longer than a held key takes to repeat, so that nothing is laid out for samples that fly past. */
const LAYOUT_DELAY_MS = 50;
/** A pane that is laid out already follows a change of view only once the reviewer rests. */
const RELAYOUT_DELAY_MS = 500;

/** One pane of one sample. */
export interface Pane {
  sample: string;
  content: ReactNode;
}

interface Buffers {
  front: Pane;
  /** The next sample's or, while turning, still the last one's. */
  back?: Pane;
  /** Which of the two elements holds `front`. */
  frontSlot: number;
  /** The two have changed places to the eye only: changing their order, or which is inert, would hold up the frame. */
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

/** Shows `shown`, with `next` laid out and painted unseen behind it, so that a move has only to swap them. */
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

  // Whatever the person does next must meet the pane that they see, and no typing may go on in the other.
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
