import { Popover } from "radix-ui";
import { useMemo, type KeyboardEvent, type ReactNode } from "react";
import { isComposing } from "../../../commands";

interface AnchoredPopoverProps {
  /** A CSS selector for the element to anchor to. */
  to: string;
  label: string;
  onClose: () => void;
  onKeyDown?: (event: KeyboardEvent) => void;
  children: ReactNode;
}

/**
 * An open popover beside an element. It is not a child of that element, which may still be loading
 * when the key is pressed.
 */
export function AnchoredPopover({ to, label, onClose, onKeyDown, children }: AnchoredPopoverProps) {
  const anchor = useMemo(() => {
    const element = () => document.querySelector(to) ?? document.body;
    return { current: { getBoundingClientRect: () => element().getBoundingClientRect() } };
  }, [to]);
  return (
    <Popover.Root open onOpenChange={onClose}>
      <Popover.Anchor virtualRef={anchor} />
      <Popover.Portal>
        <Popover.Content
          className="popover run-picker"
          aria-label={label}
          side="top"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          onKeyDown={onKeyDown}
          onEscapeKeyDown={(event) => isComposing(event) && event.preventDefault()}
        >
          {children}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
