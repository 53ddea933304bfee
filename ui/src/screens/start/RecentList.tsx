import { X } from "lucide-react";
import { write } from "../../api";
import { Badge, IconButton } from "../../components";
import { formatTime, useText } from "../../i18n";
import { applySession, toastError, useLocale, useSession } from "../../state";
import { strings } from "./strings";

function forget(path: string): void {
  write("forget_recent", { path }, { refresh: "none" }).then(applySession).catch(toastError);
}

export function RecentList({
  disabled,
  onOpen,
}: {
  disabled: boolean;
  onOpen: (path: string) => void;
}) {
  const text = useText(strings);
  const locale = useLocale();
  const recent = useSession((session) => session.recent);
  if (recent.length === 0) return <p className="muted">{text.noRecent}</p>;
  return (
    <ul className="card recent">
      {recent.map(({ path, name, opened, exists }) => (
        <li key={path}>
          <button
            type="button"
            title={path}
            disabled={disabled || !exists}
            onClick={() => onOpen(path)}
          >
            <strong className="truncate">{name}</strong>
            <span className="truncate muted">{path}</span>
            {exists ? (
              <time className="muted" dateTime={opened}>
                {formatTime(opened, locale)}
              </time>
            ) : (
              <Badge tone="warn">{text.missing}</Badge>
            )}
          </button>
          <IconButton small icon={X} label={text.forget(name)} onClick={() => forget(path)} />
        </li>
      ))}
    </ul>
  );
}
