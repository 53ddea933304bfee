import { useEffect, useRef } from "react";

/**
 * A press that must act only on what `answer` shows. While that is being read again the press
 * waits, and counts if the answer is the same. Disabling the button meanwhile would swallow clicks.
 */
export function useAfterRefetch(
  answer: { data: unknown; isFetching: boolean },
  enabled: boolean,
  action: () => void,
): () => void {
  const { data, isFetching } = answer;
  const pressed = useRef<{ data: unknown }>(null);
  useEffect(() => {
    if (!enabled || pressed.current?.data !== data) pressed.current = null;
    if (!pressed.current || isFetching) return;
    pressed.current = null;
    action();
  });
  return () => {
    if (isFetching) pressed.current = { data };
    else action();
  };
}
