import { FileText } from "lucide-react";
import { Button } from "../../components";
import { useText } from "../../i18n";
import { showDialog } from "../../state";
import { strings } from "./strings";

export function ReportButton({ version }: { version: string }) {
  return (
    <Button icon={FileText} onClick={() => showDialog({ kind: "report", version })}>
      {useText(strings).button}
    </Button>
  );
}
