import { useEffectEvent, useId, useLayoutEffect, useRef, type ReactNode } from "react";
import { Group, Panel, Separator, useGroupRef, type Layout } from "react-resizable-panels";
import { common, useText } from "../i18n";
import { useLayout } from "../state";

interface SplitProps {
  /** The key under which its sizes are remembered. When it changes, so do the sizes. */
  name: string;
  vertical?: boolean;
  /** The first pane's size until the user drags the divider. */
  firstPercent: number;
  /** The smallest size of each pane, in pixels. */
  minSizes: [number, number];
  /** With no second pane, the first fills the whole space. */
  children: [ReactNode, ReactNode];
}

/** Two panes with a divider that can be dragged. */
export function Split({
  name,
  vertical,
  firstPercent,
  minSizes,
  children: [first, second],
}: SplitProps) {
  const text = useText(common);
  const [remembered, remember] = useLayout<number | null>(`review.split.${name}`, null);
  const [firstId, secondId] = [useId(), useId()];
  const percent = remembered ?? firstPercent;
  const layout: Layout = { [firstId]: percent, [secondId]: 100 - percent };
  const group = useGroupRef();
  const laidOutAs = useRef(name);
  const layOut = useEffectEvent(() => {
    if (second && laidOutAs.current !== name) group.current?.setLayout(layout);
    laidOutAs.current = name;
  });
  useLayoutEffect(() => layOut(), [name]);
  return (
    <Group
      groupRef={group}
      className="split"
      orientation={vertical ? "vertical" : "horizontal"}
      defaultLayout={second ? layout : undefined}
      onLayoutChanged={(sizes, { isUserInteraction }) => {
        if (isUserInteraction) remember(sizes[firstId] ?? firstPercent);
      }}
    >
      <Panel className="split-pane" id={firstId} minSize={minSizes[0]}>
        {first}
      </Panel>
      {second && (
        <>
          {/* A dragged separator that kept the focus would take the arrow keys. */}
          <Separator
            className="split-handle"
            aria-label={text.resize}
            onPointerUp={(event) => event.currentTarget.blur()}
          />
          <Panel className="split-pane" id={secondId} minSize={minSizes[1]}>
            {second}
          </Panel>
        </>
      )}
    </Group>
  );
}
