import { FolderCheck } from "lucide-react";
import { useAsyncAction, write } from "../../api";
import { Button } from "../../components";
import { useText } from "../../i18n";
import { toastError } from "../../state";
import { strings } from "./strings";

/**
 * A button that allows Errata to read a folder that the workspace names. It does so by relinking
 * that folder.
 */
export function AllowFolder({ folder }: { folder: string }) {
  const text = useText(strings);
  const allowing = useAsyncAction(() => write("relink", { path: folder }).catch(toastError));
  return (
    <Button
      name="allow-folder"
      icon={FolderCheck}
      disabled={allowing.isPending}
      onClick={() => allowing.run()}
    >
      {text.allow}
    </Button>
  );
}
