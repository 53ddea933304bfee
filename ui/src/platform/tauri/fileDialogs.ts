// The system's dialogs for choosing a file or a folder.

import { open, save } from "@tauri-apps/plugin-dialog";

export type PathKind = "folder" | "file" | "new-file";

interface PathPrompt {
  title: string;
  /** Where the dialog starts. Empty leaves that to the system. */
  startAt: string;
  /** The file extensions to offer. A dialog for a folder ignores them. */
  extensions?: string[];
}

/** Asks the user for a path. Resolves to null if they cancel. */
export function pickPath(
  kind: PathKind,
  { title, startAt, extensions }: PathPrompt,
): Promise<string | null> {
  const options = { title, defaultPath: startAt || undefined };
  if (kind === "folder") return open({ ...options, directory: true });
  const filters = extensions && [{ name: extensions.join(", "), extensions }];
  return kind === "new-file"
    ? save({ ...options, filters })
    : open({ ...options, filters, directory: false });
}
