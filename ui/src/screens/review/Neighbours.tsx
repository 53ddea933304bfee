import { memo, type SyntheticEvent } from "react";
import { imageUrl, useOperation } from "../../api";
import { useDiff } from "../../shared/diff/useDiff";
import { canDecodeAhead } from "../../shared/image/viewport";
import { usePainted } from "./afterPaint";
import { isDocument } from "./page/state";
import type { ReviewQueue } from "./queue/useQueue";
import { useRunView } from "./runs/useRunView";

const NEIGHBOURS = [1, 2, -1];

function decodeAhead({ currentTarget: image }: SyntheticEvent<HTMLImageElement>) {
  // A failure is ignored here, and reported when the image is shown.
  if (canDecodeAhead({ width: image.naturalWidth, height: image.naturalHeight }))
    image.decode().catch(() => undefined);
}

function LoadedDiff({ label, prediction }: { label: string; prediction: string }) {
  useDiff(label, prediction);
  return null;
}

const Neighbour = memo(function Neighbour({ id }: { id: string }) {
  const sample = useOperation("sample", { id }).data;
  useOperation("doubtful_verdicts", { id });
  const scoredByMatches = sample !== undefined && isDocument(sample);
  useOperation("page_results", { id }, { enabled: scoredByMatches });
  const { runs, isOpen } = useRunView();
  if (!sample) return null;
  return (
    <>
      {sample.image.state === "ok" && (
        <img hidden alt="" src={imageUrl(id, sample.image.version)} onLoad={decodeAhead} />
      )}
      {!scoredByMatches &&
        runs.filter(isOpen).map((run) => {
          const prediction = sample.runs[run]?.prediction ?? null;
          return (
            prediction !== null && (
              <LoadedDiff key={run} label={sample.label ?? ""} prediction={prediction} />
            )
          );
        })}
    </>
  );
});

/**
 * Prefetches the samples next to the current one, with their images and diffs, so that moving to
 * one needs no wait.
 */
export function Neighbours({ queue: { index, entryAt } }: { queue: ReviewQueue }) {
  const painted = usePainted(index);
  const ids = NEIGHBOURS.flatMap((by) => entryAt(painted + by)?.id ?? []);
  return ids.map((id) => <Neighbour key={id} id={id} />);
}
