import { Fragment, useState } from "react";
import { groupedCommands } from "../commands/registry";
import { Dialog, Kbd } from "../components";
import { useText } from "../i18n";
import { closeDialog } from "../state";
import { strings } from "./strings";

/** The review screen's own keys, which are ranked, come before those that work everywhere. */
function listedGroups() {
  const groups = groupedCommands(({ keys, keysLabel }) => Boolean(keysLabel ?? keys?.length));
  const ranked = groups.filter(([, [first]]) => first?.groupRank !== undefined);
  return [...ranked, ...groups.filter((group) => !ranked.includes(group))];
}

export function ShortcutsDialog() {
  const text = useText(strings);
  const [groups] = useState(listedGroups);
  return (
    <Dialog wide title={text.shortcuts} onClose={closeDialog}>
      <div className="shortcuts">
        {groups.map(([heading, commands]) => (
          <section key={heading}>
            <h3>{heading}</h3>
            {commands.map(({ id, title, keys = [], keysLabel }) => (
              <div key={id} className="row">
                <span className="spacer">{title}</span>
                {(keysLabel ? [keysLabel] : keys).map((shortcut, index) => (
                  <Fragment key={shortcut}>
                    {index > 0 && <small className="muted">{text.or}</small>}
                    <Kbd keys={shortcut} />
                  </Fragment>
                ))}
              </div>
            ))}
          </section>
        ))}
      </div>
    </Dialog>
  );
}
