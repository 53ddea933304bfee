import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { holdsInput, OnScreen } from "../../commands";
import { afterPaint } from "./afterPaint";

/** Longer than a held key takes to repeat, so that nothing is laid out for samples that fly past. */
const QUIET_MS = 50;
/** A pane that is laid out already follows a change of view only once the reviewer rests. */
const RESTING_MS = 500;

/** One pane of one sample. */
export interface Leaf {
  sample: string;
  pane: ReactNode;
}

interface Leaves {
  front: Leaf;
  /** The next sample's or, while turning, still the last one's. */
  back?: Leaf;
  /** Which of the two elements holds `front`. */
  holder: number;
  /** The two have changed places to the eye only: changing their order, or which is inert, would hold up the frame. */
  isTurning: boolean;
}

function showing(front: Leaf, leaves: Leaves): Leaves {
  if (front.sample !== leaves.back?.sample) return { ...leaves, front };
  return { front, back: leaves.front, holder: 1 - leaves.holder, isTurning: !leaves.isTurning };
}

const turnedOnto = (back?: Leaf) => (leaves: Leaves) => ({ ...leaves, back, isTurning: false });

/** Shows `shown`, with `next` laid out and painted unseen behind it, so that a move has only to swap them. */
export function Ahead({ shown, next }: { shown: Leaf; next: Leaf | undefined }) {
  const [leaves, setLeaves] = useState<Leaves>({ front: shown, holder: 0, isTurning: false });
  if (leaves.front !== shown) setLeaves(showing(shown, leaves));
  const { front, back, holder, isTurning } = leaves;
  const behind = useRef<HTMLDivElement>(null);

  const wanted = next?.sample === shown.sample ? undefined : next;
  useEffect(() => {
    if (!isTurning && back === wanted) return;
    const isLaidOut = !isTurning && back?.sample === wanted?.sample;
    return afterPaint(() => setLeaves(turnedOnto(wanted)), isLaidOut ? RESTING_MS : QUIET_MS);
  }, [front, back, wanted, isTurning]);

  // Whatever the person does next must meet the pane that they see, and no typing may go on in the other.
  useLayoutEffect(() => {
    if (!isTurning) return;
    const finish = () => setLeaves(turnedOnto());
    if (behind.current && holdsInput(behind.current)) return finish();
    const listening = new AbortController();
    for (const name of ["keydown", "pointerdown"])
      addEventListener(name, () => flushSync(finish), { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, [isTurning]);

  const elements = [
    <div key={holder} className="leaf" inert={isTurning}>
      <OnScreen value>{front.pane}</OnScreen>
    </div>,
    <div key={1 - holder} className="leaf leaf-behind" inert={!isTurning} ref={behind}>
      <OnScreen value={false}>{back?.pane}</OnScreen>
    </div>,
  ];
  return isTurning ? elements.reverse() : elements;
}
