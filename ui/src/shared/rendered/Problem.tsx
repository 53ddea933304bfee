import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { toCallError } from "../../api";
import { useLocalised } from "../../i18n";

/**
 * A problem with some markup. Its role is status, not alert, since half-typed markup is often
 * wrong.
 */
export function Problem({ children }: { children: ReactNode }) {
  return (
    <p className="markup-problem" role="status">
      <TriangleAlert size={14} aria-hidden />
      <span>{children}</span>
    </p>
  );
}

export function MarkupError({ error }: { error: unknown }) {
  return <Problem>{useLocalised()(toCallError(error).localised)}</Problem>;
}
