import { useEffect, useState } from "react";
import { queryClient, useOperation } from "../../api";
import { useOverview } from "../../state";
import { diffRequest } from "./take";

const FOLLOW_TYPING_MS = 100;

let cachedRules: string | undefined;

/** Diffs are not read again after an edit, but they do depend on the comparison rules. */
function followRules(rules: string) {
  if (cachedRules !== undefined && cachedRules !== rules)
    void queryClient.invalidateQueries({ queryKey: ["diffs"] });
  cachedRules = rules;
}

/** The diff of two texts. While `left` is being typed, the last diff stays until the next is ready. */
export function useDiff(left: string, right: string) {
  const [settled, setSettled] = useState(left);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(left), FOLLOW_TYPING_MS);
    return () => clearTimeout(timer);
  }, [left]);
  const rules = JSON.stringify(useOverview().scheme.comparison);
  useEffect(() => followRules(rules), [rules]);
  const { data, error } = useOperation("diffs", diffRequest(settled, right), {
    keepPrevious: true,
  });
  return { pieces: data?.[0], error };
}
