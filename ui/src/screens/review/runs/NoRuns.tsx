import { Layers } from "lucide-react";
import { Button, Empty } from "../../../components";
import { useText } from "../../../i18n";
import { showScreen } from "../../../state";
import { strings } from "./strings";

export function NoRuns({ hint }: { hint: string }) {
  const text = useText(strings);
  return (
    <Empty icon={Layers} title={text.noRuns} hint={hint}>
      <Button onClick={() => showScreen("runs")}>{text.manageRuns}</Button>
    </Empty>
  );
}
