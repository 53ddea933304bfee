import { FolderInput } from "lucide-react";
import type { LucideIcon } from "lucide-react";
import { useState } from "react";
import { useAsyncAction } from "../../api";
import type { GeneratedSetReport } from "../../api";
import { Button, Checkbox, ErrorCallout, Form, Notices, PathField } from "../../components";
import { useText } from "../../i18n";
import { requireSaved, showDialog, toast, useLayout, useOverview } from "../../state";
import { strings } from "./strings";

interface OutputFolderFormProps {
  /** The key under which the folder is remembered. */
  tool: string;
  action: string;
  icon: LucideIcon;
  disabled?: boolean;
  /** The set can be imported afterwards. */
  importable?: boolean;
  generate: (target: { folder: string; overwrite: boolean }) => Promise<GeneratedSetReport>;
}

/** The folder that a generator writes to, and its outcome. The top bar shows the job's progress. */
export function OutputFolderForm({
  tool,
  action,
  icon,
  disabled,
  importable,
  generate,
}: OutputFolderFormProps) {
  const text = useText(strings);
  const { path } = useOverview();
  const [typed, setTyped] = useLayout(`engine.${tool}.folder:${path}`, "");
  // Consent is given for one folder, and does not carry over to another.
  const [consentedTo, setConsentedTo] = useState<string | null>(null);
  const folder = typed.trim();
  const overwrite = consentedTo === folder;
  const writing = useAsyncAction(async () => {
    await requireSaved();
    const report = await generate({ folder, overwrite });
    toast(text.wrote(report.samples, report.folder));
    return report;
  });
  const ready = !disabled && folder !== "" && !writing.isPending;
  const report = writing.data;
  return (
    <Form className="tool-part" onSubmit={() => ready && writing.run()}>
      <PathField
        name="folder"
        label={text.folder}
        hint={text.folderHint}
        pickers={["folder"]}
        readOnly={writing.isPending}
        value={typed}
        onChange={setTyped}
      >
        <Button type="submit" variant="primary" icon={icon} disabled={!ready}>
          {action}
        </Button>
      </PathField>
      <ErrorCallout error={writing.error} />
      {(overwrite || writing.error?.code === "folder_not_empty") && (
        <Checkbox
          label={text.overwrite}
          checked={overwrite}
          onChange={(agreed) => setConsentedTo(agreed ? folder : null)}
        />
      )}
      {report && (
        <div className="row tool-outcome" role="status">
          <span className="spacer">{text.wrote(report.samples, report.folder)}</span>
          {importable && (
            <Button
              small
              icon={FolderInput}
              onClick={() => showDialog({ kind: "import", path: report.folder })}
            >
              {text.importThem}
            </Button>
          )}
        </div>
      )}
      {report && <Notices notices={report.notices} />}
    </Form>
  );
}
