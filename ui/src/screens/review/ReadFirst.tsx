import { useEffect } from "react";
import { write } from "../../api";
import { useReadingJob } from "../../shared/reading/jobs";
import type { ReviewQueue } from "./queue/useQueue";

/** How many samples after the one on screen the reader takes first. */
const READ_AHEAD = 12;

/** Tells a running reader which samples are wanted next. It shows nothing. */
export function ReadFirst({ queue: { current, index, entryAt } }: { queue: ReviewQueue }) {
  const job = useReadingJob()?.id;
  const next = Array.from({ length: READ_AHEAD }, (_, by) => entryAt(index + 1 + by)?.id);
  const wanted = JSON.stringify(job === undefined ? [] : [current, ...next].filter(Boolean));
  useEffect(() => {
    const samples = JSON.parse(wanted) as string[];
    // If this fails, the reader only keeps to its own order.
    if (samples.length > 0)
      write("read_first", { samples }, { refresh: "none" }).catch(() => undefined);
  }, [wanted, job]);
  return null;
}
