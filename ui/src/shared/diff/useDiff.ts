import { useOperation } from "../../api";
import { useDebounced, useProse } from "../../state";

export const FOLLOW_TYPING_MS = 100;

export const diffRequest = (left: string, right: string, by_word: boolean) => ({
  left,
  rights: [right],
  by_word,
});

/** The diff of two texts. While `left` is being typed, the last diff stays until the next is ready. */
export function useDiff(left: string, right: string) {
  const debounced = useDebounced(left, FOLLOW_TYPING_MS);
  const { data, error } = useOperation("diffs", diffRequest(debounced, right, useProse()[0]), {
    keepPrevious: true,
  });
  return { pieces: data?.[0], error };
}
