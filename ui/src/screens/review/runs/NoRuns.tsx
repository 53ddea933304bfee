import { Layers } from "lucide-react";
import { Button, Empty, IfAllowed } from "../../../components";
import { useText } from "../../../i18n";
import { showScreen } from "../../../state";
import { strings } from "./strings";

export function NoRuns({ hint }: { hint: string }) {
  const text = useText(strings);
  return (
    <Empty icon={Layers} title={text.noRuns} hint={hint}>
      <IfAllowed to="change_run">
        <Button onClick={() => showScreen("runs")}>{text.manageRuns}</Button>
      </IfAllowed>
    </Empty>
  );
}
