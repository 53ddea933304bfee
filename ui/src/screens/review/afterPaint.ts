import { useEffect, useState } from "react";

/**
 * Runs `action` at `delayMs` after the next frame has been painted. Returns a function that cancels
 * it.
 */
export function afterPaint(action: () => void, delayMs = 0): () => void {
  let timer: number | undefined;
  const frame = requestAnimationFrame(() => {
    timer = window.setTimeout(() => (timer = window.setTimeout(action, delayMs)));
  });
  return () => {
    cancelAnimationFrame(frame);
    clearTimeout(timer);
  };
}

/**
 * `value`, delayed until a frame has shown it. `useDeferredValue` often updates before the frame,
 * and so delays it.
 */
export function usePainted<Value>(value: Value): Value {
  const [painted, setPainted] = useState(value);
  useEffect(() => afterPaint(() => setPainted(value)), [value]);
  return painted;
}
