import { File, FolderOpen } from "lucide-react";
import { common, useText } from "../i18n";
import type { PathKind } from "../platform";
import { pickPath } from "../platform";
import { toastError } from "../state/toasts";
import { Button } from "./Button";
import { TextField } from "./Field";
import type { TextFieldProps } from "./Field";

interface PathFieldProps extends TextFieldProps {
  pickers: PathKind[];
  extensions?: string[];
  /** Called in place of `onChange` for a path from the system's dialog. */
  onPick?: (path: string) => void;
}

/** A path that can be typed, or picked in the system's dialog. */
export function PathField({ pickers, extensions, onPick, ...field }: PathFieldProps) {
  const text = useText(common);
  const pick = async (picker: PathKind) => {
    const path = await pickPath(picker, { title: field.label, startAt: field.value, extensions });
    if (path) (onPick ?? field.onChange)(path);
  };
  return (
    <TextField {...field}>
      {pickers.map((picker) => (
        <Button
          key={picker}
          icon={picker === "folder" ? FolderOpen : File}
          disabled={field.readOnly}
          onClick={() => void pick(picker).catch(toastError)}
        >
          {picker === "folder" ? text.pickFolder : text.pickFile}
        </Button>
      ))}
      {field.children}
    </TextField>
  );
}
