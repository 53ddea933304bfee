import { KeyRound } from "lucide-react";
import { useEffect } from "react";
import { flushPendingSaves } from "../api";
import { Callout, Empty } from "../components";
import { useText } from "../i18n";
import { useConnection } from "../platform";
import { dismissErrors } from "../state";
import { strings } from "./strings";

/** Says that the server cannot be reached, and saves what was typed once it can. */
export function ConnectionNotice() {
  const text = useText(strings).connection;
  const status = useConnection((connection) => connection.status);
  useEffect(() => {
    if (status === "connected") return;
    // This runs when the trouble is over, and what was said of it is then out of date.
    return () => {
      dismissErrors();
      void flushPendingSaves();
    };
  }, [status]);
  if (status === "connected") return null;
  return (
    <aside className="row opening-notice" data-connection={status}>
      <Callout tone="bad">
        <p>{text[status]}</p>
      </Callout>
    </aside>
  );
}

/** All that a browser shows until it has been let in. */
export function NotConnected() {
  const text = useText(strings).connection;
  const isLost = useConnection((connection) => connection.status === "lost");
  return (
    <main className="not-connected">
      <Empty
        icon={KeyRound}
        title={isLost ? text.unreachable : text.signIn}
        hint={!isLost && text.signInHint}
      />
    </main>
  );
}
