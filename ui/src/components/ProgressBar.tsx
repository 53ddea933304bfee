import { Progress } from "radix-ui";

/** With a null `percent`, it only shows that something is going on. */
export function ProgressBar({ percent, label }: { percent: number | null; label: string }) {
  return (
    <Progress.Root className="progress" value={percent} aria-label={label}>
      <Progress.Indicator style={{ width: `${percent ?? 100}%` }} />
    </Progress.Root>
  );
}
