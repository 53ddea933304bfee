import { CircleCheck, CircleDashed, CircleX, RotateCcw } from "lucide-react";
import type { ComponentProps } from "react";
import type { Status } from "../api/bindings";
import { common, useText } from "../i18n";
import { classes } from "./classes";

export type Tone = "neutral" | "accent" | "good" | "warn" | "bad";

export function Badge({
  tone = "neutral",
  className,
  ...rest
}: ComponentProps<"span"> & { tone?: Tone }) {
  return <span className={classes("badge", `badge-${tone}`, className)} {...rest} />;
}

const STATUS_ICONS = {
  unreviewed: { Icon: CircleDashed, colour: "muted" },
  approved: { Icon: CircleCheck, colour: "good" },
  rework: { Icon: RotateCcw, colour: "warn" },
  rejected: { Icon: CircleX, colour: "bad" },
};

/** A status as an icon, with its name beside it unless `iconOnly`. */
export function StatusMark({ status, iconOnly }: { status: Status; iconOnly?: boolean }) {
  const name = useText(common).statuses[status];
  const { Icon, colour } = STATUS_ICONS[status];
  return (
    <span className={classes("status-mark", colour)} title={iconOnly ? name : undefined}>
      <Icon size={14} aria-hidden />
      <span className={iconOnly ? "visually-hidden" : undefined}>{name}</span>
    </span>
  );
}
