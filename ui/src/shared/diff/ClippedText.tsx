import { useState } from "react";
import { useText } from "../../i18n";
import { VisibleText } from "../editor";
import { strings } from "./strings";

const FIRST_SHOWN = 1200;

/**
 * Shows the start of a text, with a button for more, because a model's output can be of any length.
 */
export function ClippedText({ text, whiteSpace }: { text: string; whiteSpace?: boolean }) {
  const words = useText(strings);
  const [limit, setLimit] = useState(FIRST_SHOWN);
  if (text.length <= limit) return <VisibleText text={text} whiteSpace={whiteSpace} />;
  const shown = text.slice(0, limit).replace(/\p{Cs}$/u, "");
  return (
    <>
      <VisibleText text={shown} whiteSpace={whiteSpace} />
      <button type="button" className="diff-more" onClick={() => setLimit(limit * 3)}>
        {words.moreCharacters([...text.slice(shown.length)].length)}
      </button>
    </>
  );
}
