import { use, useEffect, useRef, type ReactNode, type UIEvent } from "react";
import { OnScreen } from "../../../commands";
import { createWorkspaceStore } from "../../../state";

/**
 * The scroll position. It carries over from sample to sample, although each has its own element.
 */
const useScrolled = createWorkspaceStore({ left: 0, top: 0 });

function remember({ currentTarget: { scrollLeft, scrollTop } }: UIEvent) {
  useScrolled.setState({ left: scrollLeft, top: scrollTop });
}

function revealRun(scroller: Element | null) {
  scroller?.querySelector(".run-row[aria-current] > th")?.scrollIntoView({ block: "nearest" });
}

function restore(scroller: Element | null) {
  scroller?.scrollTo(useScrolled.getState());
  revealRun(scroller);
}

interface ScrollerProps {
  sample: string;
  /** Its row is kept in view. */
  run: string | undefined;
  children: ReactNode;
}

export function ScoresScroller({ sample, run, children }: ScrollerProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const isOnScreen = use(OnScreen);

  useEffect(() => restore(scroller.current), [sample]);
  useEffect(() => revealRun(scroller.current), [run]);
  useEffect(() => {
    if (!isOnScreen) return useScrolled.subscribe(() => restore(scroller.current));
  }, [isOnScreen]);

  return (
    <div ref={scroller} className="run-scores" onScroll={isOnScreen ? remember : undefined}>
      {children}
    </div>
  );
}
