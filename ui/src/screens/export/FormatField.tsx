import { useState } from "react";
import type { ExportFormat, FormatChoice } from "../../api";
import { useCommands } from "../../commands";
import { Field, Select } from "../../components";
import { useText } from "../../i18n";
import { formatStrings } from "./formatStrings";
import { strings } from "./strings";

interface FormatFieldProps {
  choices: FormatChoice[];
  value: ExportFormat;
  onChange: (format: ExportFormat) => void;
}

export function FormatField({ choices, ...select }: FormatFieldProps) {
  const text = useText(strings);
  const { formats, purposes } = useText(formatStrings);
  const [open, setOpen] = useState(false);
  const command = { id: "export.format", group: text.title, title: text.chooseFormat, keys: ["o"] };
  useCommands([{ ...command, run: () => setOpen(true) }]);
  const options = choices.map(({ format, purpose }) => ({
    value: format,
    label: formats[format]?.[0] ?? format,
    hint: formats[format]?.[1],
    group: purposes[purpose],
  }));
  return (
    <Field label={text.format} hint={formats[select.value]?.[1]}>
      <Select
        className="export-format"
        label={text.format}
        options={options}
        open={open}
        onOpenChange={setOpen}
        {...select}
      />
    </Field>
  );
}
