import { X } from "lucide-react";
import { useState } from "react";
import { Callout, IconButton } from "../components";
import { common, useLocalised, useText } from "../i18n";
import { useSession } from "../state";

/**
 * The notice that came with opening the workspace. It stays until it is closed, since it may hold
 * the path of a backup.
 */
export function OpeningNotice() {
  const text = useText(common);
  const localised = useLocalised();
  const notice = useSession((session) => session.notice);
  const [closed, setClosed] = useState(false);
  if (!notice || closed) return null;
  return (
    <aside className="row opening-notice">
      <Callout tone="warn">
        <p>{localised(notice)}</p>
      </Callout>
      <IconButton icon={X} label={text.close} onClick={() => setClosed(true)} />
    </aside>
  );
}
