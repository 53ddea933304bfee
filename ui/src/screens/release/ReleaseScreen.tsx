import { useOperation } from "../../api";
import { leaveField, useCommands } from "../../commands";
import { ErrorCallout } from "../../components";
import { useText } from "../../i18n";
import { FreezeForm } from "./FreezeForm";
import { strings } from "./strings";
import { ValidationPanel } from "./ValidationPanel";
import { VersionList } from "./VersionList";

export function ReleaseScreen() {
  const text = useText(strings);
  const { data: versions, error } = useOperation("versions", null);
  useCommands([
    {
      id: "release.leave",
      group: text.title,
      title: text.leaveField,
      keys: ["Escape"],
      whileTyping: true,
      palette: false,
      run: leaveField,
    },
  ]);
  return (
    <div className="with-aside">
      <ValidationPanel />
      <aside aria-label={text.versions}>
        <FreezeForm latest={versions?.at(-1)} />
        <section className="stack release-versions">
          <h2>{text.versions}</h2>
          <ErrorCallout error={error} />
          {versions && <VersionList versions={versions} />}
        </section>
      </aside>
    </div>
  );
}
