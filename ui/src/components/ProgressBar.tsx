import { Progress } from "radix-ui";

/** A progress bar. A null `percent` makes it indeterminate. */
export function ProgressBar({ percent, label }: { percent: number | null; label: string }) {
  return (
    <Progress.Root className="progress" value={percent} aria-label={label}>
      <Progress.Indicator style={{ width: `${percent ?? 100}%` }} />
    </Progress.Root>
  );
}
