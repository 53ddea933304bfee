import { useState } from "react";
import { useOperation } from "../../api";
import { useCommands } from "../../commands";
import type { Command } from "../../commands";
import { Select } from "../../components";
import { common, useText } from "../../i18n";
import { CURRENT, ORIGINAL } from "../../state";

/** The names of all versions, oldest first, from the import to the current state. */
export function useTimeline(): string[] {
  const frozen = useOperation("versions", null).data ?? [];
  return [ORIGINAL, ...frozen.map(({ name }) => name), CURRENT];
}

export function useVersionName(): (version: string) => string {
  const words = useText(common);
  return (version) => (version === ORIGINAL || version === CURRENT ? words[version] : version);
}

interface VersionSelectProps {
  label: string;
  value: string;
  /** The command that opens it. */
  command?: Omit<Command, "run">;
  disabled?: boolean;
  onChange: (version: string) => void;
}

export function VersionSelect({ command, ...select }: VersionSelectProps) {
  const name = useVersionName();
  const options = useTimeline().map((value) => ({ value, label: name(value) }));
  const [open, setOpen] = useState(false);
  useCommands(command ? [{ ...command, enabled: !select.disabled, run: () => setOpen(true) }] : []);
  return (
    <Select
      className="version-select"
      options={options.toReversed()}
      open={open}
      onOpenChange={setOpen}
      {...select}
    />
  );
}
