import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { classes } from "./classes";
import { Tooltip } from "./Tooltip";

interface ButtonProps extends ComponentProps<"button"> {
  variant?: "default" | "primary" | "ghost" | "danger";
  small?: boolean;
  icon?: LucideIcon;
}

export function Button({
  variant = "default",
  small,
  icon: Icon,
  className,
  children,
  ...rest
}: ButtonProps) {
  return (
    <button
      type="button"
      className={classes("button", `button-${variant}`, small && "button-small", className)}
      {...rest}
    >
      {Icon && <Icon size={small ? 13 : 15} aria-hidden />}
      {children}
    </button>
  );
}

interface IconButtonProps extends Omit<ButtonProps, "children"> {
  icon: LucideIcon;
  /** The accessible name and the tooltip. */
  label: string;
  keys?: string;
}

export function IconButton({ label, keys, className, ...rest }: IconButtonProps) {
  return (
    <Tooltip content={label} keys={keys}>
      <Button
        variant="ghost"
        aria-label={label}
        className={classes("button-icon", className)}
        {...rest}
      />
    </Tooltip>
  );
}
