import { Info, TriangleAlert } from "lucide-react";
import type { ReactNode, Ref } from "react";
import type { Notice } from "../api/bindings";
import { toCallError } from "../api/call";
import { formatCount, useLocalised } from "../i18n";
import { Badge } from "./Badge";
import { scrollIntoView } from "./scrollIntoView";

export function Callout({
  tone,
  ref,
  children,
}: {
  tone: "neutral" | "warn" | "bad";
  ref?: Ref<HTMLDivElement>;
  children: ReactNode;
}) {
  const Icon = tone === "neutral" ? Info : TriangleAlert;
  return (
    <div ref={ref} className={`callout callout-${tone}`} role={tone === "bad" ? "alert" : "note"}>
      <Icon size={15} aria-hidden />
      <div className="callout-body">{children}</div>
    </div>
  );
}

/** Shows why an operation failed, and scrolls into view. A cancelled operation shows nothing. */
export function ErrorCallout({ error }: { error: unknown }) {
  const localised = useLocalised();
  if (!error) return null;
  const failure = toCallError(error);
  if (failure.code === "cancelled") return null;
  return (
    <Callout key={failure.message} ref={scrollIntoView} tone="bad">
      <p>{localised(failure.localised)}</p>
    </Callout>
  );
}

/** What did not match in an import or export, with examples. */
export function Notices({ notices }: { notices: Notice[] }) {
  const localised = useLocalised();
  return notices.map(({ message, count, examples }) => (
    <Callout key={message.en} tone="warn">
      <p>
        {localised(message)} <Badge>{formatCount(count)}</Badge>
      </p>
      {examples.length > 0 && (
        <p className="mono muted notice-examples">
          {examples.join("\n")}
          {count > examples.length && "\n…"}
        </p>
      )}
    </Callout>
  ));
}
