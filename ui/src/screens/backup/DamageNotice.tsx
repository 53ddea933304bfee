import { useDamage } from "../../api";
import { Button, Callout } from "../../components";
import { common, useLocalised, useText } from "../../i18n";
import { showDialog, useSession } from "../../state";
import { strings } from "./strings";

/** Says that the open workspace's file is damaged, which a large one shows only after it has opened. */
export function DamageNotice() {
  const text = useText(strings);
  const words = useText(common);
  const localised = useLocalised();
  const damage = useDamage();
  const workspace = useSession((session) => session.workspace);
  if (!damage || !workspace) return null;
  return (
    <aside className="row opening-notice damage-notice">
      <Callout tone="bad">
        <p>
          {localised(damage.message)} {text.notSaved}
        </p>
      </Callout>
      <Button onClick={() => showDialog({ kind: "restore", workspace })}>
        {words.restoreBackup}
      </Button>
    </aside>
  );
}
