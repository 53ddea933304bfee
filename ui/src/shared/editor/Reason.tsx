import { VisibleText } from ".";

/** Judges and queues quote characters between backticks, which may be backticks themselves. */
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
