import { useEffect, useState } from "react";
import type { Viewport } from "./viewport";

const GLIDE_MS = 200;

export const prefersReducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

const easeOut = (progress: number) => 1 - (1 - progress) ** 3;

/**
 * The viewport to draw on the way from `from` to `to`. Each new `from` starts a glide, and without
 * one the answer is `to`. CSS cannot do this, since what is drawn over the image moves with it.
 */
export function useGlide(from: Viewport | undefined, to: Viewport): Viewport {
  const [glide, setGlide] = useState({ from, progress: 0 });
  useEffect(() => {
    if (!from) return;
    const start = performance.now();
    let frame = requestAnimationFrame(function advance() {
      const progress = Math.min(1, (performance.now() - start) / GLIDE_MS);
      setGlide({ from, progress });
      if (progress < 1) frame = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(frame);
  }, [from]);

  const progress = glide.from === from ? glide.progress : 0;
  if (!from || progress === 1) return to;
  const between = (key: keyof Viewport) => from[key] + (to[key] - from[key]) * easeOut(progress);
  return { x: between("x"), y: between("y"), scale: between("scale") };
}
