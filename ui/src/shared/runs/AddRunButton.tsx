import { Plus } from "lucide-react";
import { Button } from "../../components";
import { useText } from "../../i18n";
import { showDialog } from "../../state";
import { strings } from "./strings";

export function AddRunButton() {
  return (
    <Button variant="primary" icon={Plus} onClick={() => showDialog({ kind: "add-run" })}>
      {useText(strings).addRun}
    </Button>
  );
}
