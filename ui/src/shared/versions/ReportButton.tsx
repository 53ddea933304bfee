import { FileText } from "lucide-react";
import { Button, IfAllowed } from "../../components";
import { useText } from "../../i18n";
import { showDialog } from "../../state";
import { strings } from "./strings";

export function ReportButton({ version }: { version: string }) {
  return (
    <IfAllowed to="report">
      <Button icon={FileText} onClick={() => showDialog({ kind: "report", version })}>
        {useText(strings).button}
      </Button>
    </IfAllowed>
  );
}
