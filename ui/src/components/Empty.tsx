import { TriangleAlert } from "lucide-react";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { toCallError } from "../api/call";
import { common, useLocalised, useText } from "../i18n";
import { Button } from "./Button";

interface EmptyProps {
  icon?: LucideIcon;
  title: string;
  hint?: ReactNode;
  /** Buttons for what the user can do next. */
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, hint, children }: EmptyProps) {
  return (
    <div className="empty">
      {Icon && <Icon size={28} strokeWidth={1.5} aria-hidden />}
      <p className="empty-title">{title}</p>
      {hint && <p className="empty-hint">{hint}</p>}
      {children && <div className="row">{children}</div>}
    </div>
  );
}

/** A loading message. It fades in after a delay, so that a quick load does not flash. */
export function Loading() {
  return (
    <div className="empty loading" role="status">
      {useText(common).loading}
    </div>
  );
}

interface FailureProps {
  error: unknown;
  onRetry?: () => unknown;
  children?: ReactNode;
}

export function Failure({ error, onRetry, children }: FailureProps) {
  const text = useText(common);
  const localised = useLocalised();
  return (
    <Empty icon={TriangleAlert} title={text.failed} hint={localised(toCallError(error).localised)}>
      {onRetry && <Button onClick={() => onRetry()}>{text.retry}</Button>}
      {children}
    </Empty>
  );
}
