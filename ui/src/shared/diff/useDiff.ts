import { useEffect, useState } from "react";
import { useOperation } from "../../api";

const FOLLOW_TYPING_MS = 100;

export const diffRequest = (left: string, right: string) => ({ left, rights: [right] });

/** The diff of two texts. While `left` is being typed, the last diff stays until the next is ready. */
export function useDiff(left: string, right: string) {
  const [debounced, setDebounced] = useState(left);
  useEffect(() => {
    const timer = setTimeout(() => setDebounced(left), FOLLOW_TYPING_MS);
    return () => clearTimeout(timer);
  }, [left]);
  const { data, error } = useOperation("diffs", diffRequest(debounced, right), {
    keepPrevious: true,
  });
  return { pieces: data?.[0], error };
}
