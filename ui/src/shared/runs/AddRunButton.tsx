import { Plus } from "lucide-react";
import type { ComponentProps } from "react";
import { Button, IfAllowed } from "../../components";
import { useText } from "../../i18n";
import { showDialog } from "../../state";
import { strings } from "./strings";

export function AddRunButton(look: Pick<ComponentProps<typeof Button>, "small" | "variant">) {
  return (
    <IfAllowed to="add_run">
      <Button
        variant="primary"
        icon={Plus}
        {...look}
        onClick={() => showDialog({ kind: "add-run" })}
      >
        {useText(strings).addRun}
      </Button>
    </IfAllowed>
  );
}
