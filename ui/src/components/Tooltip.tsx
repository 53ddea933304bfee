import { Tooltip as Radix } from "radix-ui";
import { cloneElement, useEffect, useState } from "react";
import type { DOMAttributes, ReactElement, ReactNode } from "react";
import { create } from "zustand";
import { Kbd } from "./Kbd";

interface Tip {
  content: ReactNode;
  keys?: string;
}

const DELAY_MS = 450;
/** Within this time after the last tooltip, the next one shows without delay. */
const SKIP_DELAY_MS = 300;
const DISMISSED_BY = ["pointerdown", "keydown", "wheel"];

const useHovered = create<{ hovered?: Tip & { element: Element } }>(() => ({}));
const dismiss = () => useHovered.setState({ hovered: undefined });
let lastShownAt = -Infinity;

/**
 * Gives its child a tooltip, which `TooltipLayer` draws. It adds only one event handler, because a
 * screen has dozens of controls and renders them all for each sample.
 */
export function Tooltip({
  children,
  ...tip
}: Tip & { children: ReactElement<DOMAttributes<Element>> }) {
  return cloneElement(children, {
    onPointerEnter: (event) => {
      children.props.onPointerEnter?.(event);
      useHovered.setState({ hovered: { ...tip, element: event.currentTarget } });
    },
  });
}

function OpenTooltip({ element, content, keys }: Tip & { element: Element }) {
  const [box] = useState(() => element.getBoundingClientRect());
  useEffect(() => () => void (lastShownAt = performance.now()), []);
  const { left, top, width, height } = box;
  return (
    <Radix.Provider disableHoverableContent>
      <Radix.Root open>
        <Radix.Trigger asChild>
          <span style={{ position: "fixed", pointerEvents: "none", left, top, width, height }} />
        </Radix.Trigger>
        <Radix.Portal>
          <Radix.Content className="tooltip" sideOffset={5} collisionPadding={8}>
            <span>{content}</span>
            {keys && <Kbd keys={keys} />}
          </Radix.Content>
        </Radix.Portal>
      </Radix.Root>
    </Radix.Provider>
  );
}

/** Shows the tooltip of whatever the pointer rests on. */
export function TooltipLayer() {
  const { hovered } = useHovered();
  const [due, setDue] = useState<typeof hovered>();
  useEffect(() => {
    if (!hovered) return;
    const { element } = hovered;
    const listening = new AbortController();
    const options = { capture: true, passive: true, signal: listening.signal };
    for (const name of DISMISSED_BY) addEventListener(name, dismiss, options);
    // Not pointerleave, which a control that is removed or disabled never sends.
    const isOutside = (target: EventTarget | null) => !element.contains(target as Node | null);
    const onMoveTo = (target: EventTarget | null) => {
      if (isOutside(target) && useHovered.getState().hovered === hovered) dismiss();
    };
    addEventListener("pointerover", (event) => onMoveTo(event.target), options);
    addEventListener("pointerout", (event) => onMoveTo(event.relatedTarget), options);
    const wait = performance.now() - lastShownAt < SKIP_DELAY_MS ? 0 : DELAY_MS;
    const timer = setTimeout(() => {
      if (element.isConnected) setDue(hovered);
    }, wait);
    return () => {
      listening.abort();
      clearTimeout(timer);
    };
  }, [hovered]);
  return hovered && hovered === due && <OpenTooltip {...hovered} />;
}
