import { FolderCheck } from "lucide-react";
import { useAsyncAction, write } from "../../api";
import { Button } from "../../components";
import { useText } from "../../i18n";
import { toastError } from "../../state";
import { strings } from "./strings";

/** The user's yes to reading a folder that the workspace names. Relinking a folder is what allows it. */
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
