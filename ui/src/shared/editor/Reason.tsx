import { VisibleText } from ".";

/**
 * A judge's or a queue's reason, with the parts between backticks shown as code. Such a part may
 * itself hold backticks.
 */
export function Reason({ children }: { children: string }) {
  return children.split(/`(.+?`*)`/s).map((part, index) =>
    index % 2 ? (
      <code key={index} className="quoted">
        <VisibleText text={part} />
      </code>
    ) : (
      part
    ),
  );
}
