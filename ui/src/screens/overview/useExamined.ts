import { useEffect } from "react";
import { useOperation, type DoubtSummary } from "../../api";

const FOLLOW_MS = 2000;

/** The figures of the whole set's doubts. In a large set they grow while a job examines it. */
export function useExamined(): DoubtSummary | undefined {
  const { data, refetch, dataUpdatedAt } = useOperation("doubt_sheet", { filter: {}, limit: 1 });
  const isUnfinished = (data?.unexamined ?? 0) > 0;
  useEffect(() => {
    if (!isUnfinished) return;
    const timer = setTimeout(() => void refetch(), FOLLOW_MS);
    return () => clearTimeout(timer);
  }, [isUnfinished, dataUpdatedAt, refetch]);
  return data?.summary;
}
