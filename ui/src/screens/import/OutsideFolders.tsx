import { useAsyncAction, write } from "../../api";
import { Button, ErrorCallout } from "../../components";
import { useText } from "../../i18n";
import { toRequest } from "./source";
import type { Source } from "./source";
import { strings } from "./strings";

interface OutsideFoldersProps {
  source: Source;
  onAllow: (folders: string[]) => void;
}

/** The offer to read the folders that a refused import leads to, which its error names. */
export function OutsideFolders({ source, onAllow }: OutsideFoldersProps) {
  const text = useText(strings);
  const allowing = useAsyncAction(async () => {
    const outside = await write("outside_folders", toRequest(source), { refresh: "none" });
    onAllow([...source.allowed_folders, ...outside]);
  });
  return (
    <>
      <div className="row">
        <Button name="allow-outside" disabled={allowing.isPending} onClick={() => allowing.run()}>
          {text.allowOutside}
        </Button>
      </div>
      <ErrorCallout error={allowing.error} />
    </>
  );
}
