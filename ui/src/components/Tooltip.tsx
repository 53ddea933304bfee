import { Tooltip as Radix } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { Kbd } from "./Kbd";

interface TooltipProps {
  content: ReactNode;
  keys?: string;
  children: ReactElement;
}

export function Tooltip({ content, keys, children }: TooltipProps) {
  return (
    <Radix.Root>
      {/* Focus coming back from a closed menu or dialog should not raise a tooltip. */}
      <Radix.Trigger asChild onFocus={(event) => event.preventDefault()}>
        {children}
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className="tooltip" sideOffset={5} collisionPadding={8}>
          <span>{content}</span>
          {keys && <Kbd keys={keys} />}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
