import { download, isServed } from "../../platform";
import { write } from "../../api";
import { toastError } from "../../state";

/** Opens an export's folder, or a report's page, with the system's program for it. A browser downloads it. */
export function openOutput(path: string): void {
  if (isServed) download(path);
  else write("open_output", path, { refresh: "none" }).catch(toastError);
}

/** A folder beside the workspace's file, named after it. */
export const besideWorkspace = (workspace: string, ending: string) =>
  `${workspace.replace(/\.errata$/i, "")}-${ending}`;
