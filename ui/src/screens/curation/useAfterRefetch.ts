import { useEffect, useRef } from "react";

/**
 * Wraps an action that must apply only to the data on screen. While `answer` is being fetched
 * again, a press waits, and runs only if the data comes back the same. Disabling the button
 * meanwhile would lose clicks.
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
