import { Layers, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Button, Empty, IfAllowed } from "../../components";
import { useText } from "../../i18n";
import { showDialog } from "../../state";
import { strings } from "./strings";

interface NeedsRunsProps {
  title: string;
  hint: string;
  children?: ReactNode;
}

export function NeedsRuns({ title, hint, children }: NeedsRunsProps) {
  const text = useText(strings);
  return (
    <Empty icon={Layers} title={title} hint={hint}>
      <IfAllowed to="add_run">
        <Button icon={Plus} onClick={() => showDialog({ kind: "add-run" })}>
          {text.addRun}
        </Button>
      </IfAllowed>
      {children}
    </Empty>
  );
}
