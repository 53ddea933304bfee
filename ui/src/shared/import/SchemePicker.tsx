import { useState } from "react";
import { useOperation } from "../../api";
import { Field, PathField, Select } from "../../components";
import { useLocalised, useText } from "../../i18n";
import { strings } from "./strings";

const OWN_FILE = "\0file";

interface SchemePickerProps {
  /** A built-in scheme's id, a file's path, or empty for no choice. */
  value: string;
  /** What making no choice means. */
  emptyLabel: string;
  onChange: (scheme: string) => void;
}

export function SchemePicker({ value, emptyLabel, onChange }: SchemePickerProps) {
  const text = useText(strings);
  const localised = useLocalised();
  const builtIn = useOperation("schemes", null).data ?? [];
  const [ownFile, setOwnFile] = useState(false);
  return (
    <>
      <Field label={text.scheme}>
        <Select
          label={text.scheme}
          value={ownFile ? OWN_FILE : value}
          options={[
            { value: "", label: emptyLabel },
            ...builtIn.map(({ id, name }) => ({ value: id, label: localised(name) })),
            { value: OWN_FILE, label: text.ownScheme },
          ]}
          onChange={(picked) => {
            setOwnFile(picked === OWN_FILE);
            onChange(picked === OWN_FILE ? "" : picked);
          }}
        />
      </Field>
      {ownFile && (
        <PathField
          name="scheme"
          label={text.schemeFile}
          pickers={["file"]}
          extensions={["toml"]}
          value={value}
          onChange={onChange}
        />
      )}
    </>
  );
}
