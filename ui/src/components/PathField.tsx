import { open, save } from "@tauri-apps/plugin-dialog";
import { File, FolderOpen } from "lucide-react";
import { common, useText } from "../i18n";
import { Button } from "./Button";
import { TextField } from "./Field";
import type { TextFieldProps } from "./Field";
import { toastError } from "./toasts";

type Picker = "folder" | "file" | "new-file";

interface PathFieldProps extends TextFieldProps {
  pickers: Picker[];
  extensions?: string[];
  /** Called in place of `onChange` for a path from the system's dialog. */
  onPick?: (path: string) => void;
}

/** A path that can be typed, or picked in the system's dialog. */
export function PathField({ pickers, extensions, onPick, ...field }: PathFieldProps) {
  const text = useText(common);
  const pick = async (picker: Picker) => {
    const options = {
      title: field.label,
      defaultPath: field.value || undefined,
      filters:
        extensions && picker !== "folder"
          ? [{ name: extensions.join(", "), extensions }]
          : undefined,
    };
    const path = await (picker === "new-file"
      ? save(options)
      : open({ ...options, directory: picker === "folder" }));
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
