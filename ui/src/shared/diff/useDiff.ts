import { useOperation } from "../../api";
import { useDebounced } from "../../state";

const FOLLOW_TYPING_MS = 100;

export const diffRequest = (left: string, right: string) => ({ left, rights: [right] });

/** The diff of two texts. While `left` is being typed, the last diff stays until the next is ready. */
export function useDiff(left: string, right: string) {
  const debounced = useDebounced(left, FOLLOW_TYPING_MS);
  const { data, error } = useOperation("diffs", diffRequest(debounced, right), {
    keepPrevious: true,
  });
  return { pieces: data?.[0], error };
}
