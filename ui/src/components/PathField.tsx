import { File, FolderOpen } from "lucide-react";
import { useState } from "react";
import { common, useText } from "../i18n";
import type { PathKind } from "../platform";
import { isServed, pickPath } from "../platform";
import { toastError } from "../state/toasts";
import { Button } from "./Button";
import { TextField } from "./Field";
import type { TextFieldProps } from "./Field";
import { FolderBrowser } from "./FolderBrowser";

interface PathFieldProps extends TextFieldProps {
  pickers: PathKind[];
  extensions?: string[];
  /** Called in place of `onChange` for a path from the system's dialog. */
  onPick?: (path: string) => void;
}

/** A path that can be typed, or picked in the system's dialog or among a server's folders. */
export function PathField({ pickers, extensions, onPick, ...field }: PathFieldProps) {
  const text = useText(common);
  const [browsing, setBrowsing] = useState<PathKind | null>(null);
  const prompt = { title: field.label, startAt: field.value, extensions };
  const take = (path: string | null) => {
    setBrowsing(null);
    if (path) (onPick ?? field.onChange)(path);
  };
  const pick = async (picker: PathKind) =>
    isServed ? setBrowsing(picker) : take(await pickPath(picker, prompt));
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
      {browsing && <FolderBrowser kind={browsing} {...prompt} onDone={take} />}
    </TextField>
  );
}
