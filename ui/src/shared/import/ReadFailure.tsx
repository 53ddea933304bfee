import type { CallError } from "../../api";
import { Checkbox, ErrorCallout } from "../../components";
import { useText } from "../../i18n";
import { strings } from "./strings";

interface ReadFailureProps {
  error: CallError | null;
  skipping: boolean;
  onSkip: (skip: boolean) => void;
}

/** Why the files could not be read, and the offer to skip broken lines where that would help. */
export function ReadFailure({ error, skipping, onSkip }: ReadFailureProps) {
  const text = useText(strings);
  return (
    <>
      <ErrorCallout error={error} />
      {(skipping || error?.code === "broken_lines") && (
        <Checkbox
          name="skip-invalid"
          label={text.skipInvalid}
          checked={skipping}
          onChange={onSkip}
        />
      )}
    </>
  );
}
