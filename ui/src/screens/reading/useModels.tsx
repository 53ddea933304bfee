import { useState } from "react";
import { toCallError, useOperation, write } from "../../api";
import { Button, ErrorCallout, PathField } from "../../components";
import { useText } from "../../i18n";
import { strings } from "../../shared/reading/strings";

/**
 * The part of a form that says where the reader's models come from. `problem` is why the present
 * ones did not load.
 */
export function useModels(problem?: unknown) {
  const text = useText(strings);
  const { data: status, error } = useOperation("reader_status", null);
  const [folder, setFolder] = useState<string | null>(null);
  const chosen = folder?.trim();
  const isUsable = status?.has_models === true && !problem;

  const fields = (
    <>
      <ErrorCallout error={error ?? (problem ? toCallError(problem) : null)} />
      {status && folder === null && (
        <>
          <p className="muted reader-models">
            {isUsable ? text.modelsIn(status.folder) : text.willFetch}
          </p>
          <div className="row">
            <Button small onClick={() => setFolder("")}>
              {text.useFolder}
            </Button>
          </div>
        </>
      )}
      {folder !== null && (
        <PathField
          name="models"
          label={text.folder}
          hint={text.folderHint}
          pickers={["folder"]}
          value={folder}
          onChange={setFolder}
        />
      )}
    </>
  );
  return {
    status,
    fields,
    mustFetch: folder === null && !isUsable,
    isChoosingFolder: folder !== null,
    isReady: status !== undefined && chosen !== "",
    /** Checks the folder that was typed, if any, and uses it from now on. */
    async save() {
      if (chosen) await write("use_models", { folder: chosen });
    },
  };
}
