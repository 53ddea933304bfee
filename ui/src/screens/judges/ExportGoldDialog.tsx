import { Download } from "lucide-react";
import { useState } from "react";
import { useOperation, write } from "../../api";
import { Dialog, Field, Select } from "../../components";
import { useText } from "../../i18n";
import { OutputFolderForm } from "../../shared/tools/OutputFolderForm";
import { strings } from "./strings";

export function ExportGoldDialog({ onClose }: { onClose: () => void }) {
  const text = useText(strings);
  const prompts = useOperation("call_defaults", null).data?.judge_prompts ?? [];
  const [chosen, setChosen] = useState<string>();
  return (
    <Dialog title={text.exportTitle} onClose={onClose}>
      <div className="stack">
        <p className="muted">{text.exportHint}</p>
        <Field label={text.promptOfRows}>
          <Select
            label={text.promptOfRows}
            value={chosen ?? prompts[0]?.version ?? null}
            options={prompts.map(({ version }) => ({ value: version, label: version }))}
            onChange={setChosen}
          />
        </Field>
        <OutputFolderForm
          tool="gold"
          action={text.write}
          icon={Download}
          generate={(target) => write("export_gold", { ...target, prompt_version: chosen })}
        />
      </div>
    </Dialog>
  );
}
