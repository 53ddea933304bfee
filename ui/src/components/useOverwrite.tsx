import { useState } from "react";
import type { CallError } from "../api";
import { Checkbox } from "./Field";

/**
 * The user's consent to replacing the file at `path`. It is offered once core has refused, and
 * holds only for that path.
 */
export function useOverwrite(path: string, label: string) {
  const [consentedTo, setConsentedTo] = useState<string | null>(null);
  const overwrite = consentedTo === path;
  const offer = (error: CallError | null) =>
    (overwrite || error?.code === "file_exists") && (
      <Checkbox
        name="overwrite"
        label={label}
        checked={overwrite}
        onChange={(agreed) => setConsentedTo(agreed ? path : null)}
      />
    );
  return { overwrite, offer };
}
