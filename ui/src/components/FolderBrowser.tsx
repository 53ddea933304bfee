import { ArrowUp, File, Folder } from "lucide-react";
import { useState } from "react";
import { useOperation } from "../api";
import { common, useText } from "../i18n";
import type { PathKind } from "../platform";
import { Button, IconButton } from "./Button";
import { Dialog } from "./Dialog";
import { ErrorCallout } from "./Notice";

interface FolderBrowserProps {
  kind: PathKind;
  title: string;
  startAt: string;
  extensions?: string[];
  /** Null if the person cancels. */
  onDone: (path: string | null) => void;
}

/** Picks a path on the server, in place of the system's dialog. */
export function FolderBrowser({ kind, title, startAt, extensions, onDone }: FolderBrowserProps) {
  const text = useText(common);
  const [path, setPath] = useState(startAt);
  const [name, setName] = useState(
    kind === "new-file" ? (startAt.split(/[/\\]/).at(-1) ?? "") : "",
  );
  const { data, error } = useOperation("browse", { path }, { keepPrevious: true });
  const isOffered = (file: string) =>
    kind !== "folder" && (extensions?.some((it) => file.toLowerCase().endsWith(`.${it}`)) ?? true);
  const entries = data?.entries.filter((entry) => entry.is_folder || isOffered(entry.name));
  const chosen =
    data && (name.trim() ? `${data.folder.replace(/[/\\]$/, "")}/${name.trim()}` : data.folder);
  const footer = kind !== "file" && (
    <>
      <input
        className="input spacer"
        aria-label={text.name}
        placeholder={kind === "folder" ? text.browsing.newFolder : text.name}
        value={name}
        onChange={(event) => setName(event.target.value)}
      />
      <Button
        variant="primary"
        disabled={!chosen || (kind === "new-file" && !name.trim())}
        onClick={() => onDone(chosen ?? null)}
      >
        {text.browsing.choose}
      </Button>
    </>
  );
  return (
    <Dialog title={title} footer={footer} onClose={() => onDone(null)}>
      <div className="stack folder-browser">
        <div className="row">
          <IconButton
            icon={ArrowUp}
            label={text.browsing.up}
            disabled={!data?.parent && !error}
            onClick={() => setPath(data?.parent ?? "")}
          />
          <span className="mono truncate">{data?.folder}</span>
        </div>
        <ErrorCallout error={error} />
        <div className="folder-entries">
          {entries?.map((entry) => (
            <Button
              key={entry.name}
              variant="ghost"
              icon={entry.is_folder ? Folder : File}
              onClick={() => (entry.is_folder ? setPath(entry.path) : onDone(entry.path))}
            >
              <span className="truncate">{entry.name}</span>
            </Button>
          ))}
          {data && data.unlisted > 0 && kind !== "folder" && (
            <p className="muted">{text.browsing.unlisted(data.unlisted)}</p>
          )}
        </div>
      </div>
    </Dialog>
  );
}
