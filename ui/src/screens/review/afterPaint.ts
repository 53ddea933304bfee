import { useEffect, useState } from "react";

/** Runs `action` so long after the next frame has been painted, unless what it returns is called first. */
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

/** `value`, once a frame has shown it. React's deferred values often come before the frame, and hold it up. */
export function usePainted<Value>(value: Value): Value {
  const [painted, setPainted] = useState(value);
  useEffect(() => afterPaint(() => setPainted(value)), [value]);
  return painted;
}
