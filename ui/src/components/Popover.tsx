import { Popover as Radix } from "radix-ui";
import type { ReactElement } from "react";
import { isComposing } from "../commands/keys";
import { classes } from "./classes";

interface PopoverProps
  extends Radix.PopoverContentProps, Pick<Radix.PopoverProps, "open" | "onOpenChange"> {
  trigger: ReactElement;
  label: string;
}

export function Popover({ trigger, label, open, onOpenChange, className, ...rest }: PopoverProps) {
  return (
    <Radix.Root open={open} onOpenChange={onOpenChange}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          aria-label={label}
          className={classes("popover", className)}
          align="start"
          sideOffset={4}
          collisionPadding={8}
          onEscapeKeyDown={(event) => isComposing(event) && event.preventDefault()}
          {...rest}
        />
      </Radix.Portal>
    </Radix.Root>
  );
}
