import { useMemo } from "react";
import { useText } from "../../i18n";
import { isTooCostly, typeset, stripDelimiters, type TypesetOptions } from "./latex";
import { Problem } from "./Problem";
import { strings } from "./strings";

interface FormulaProps extends TypesetOptions {
  latex: string;
}

/**
 * A typeset formula, or the reason why it cannot be drawn. An inline formula that fails shows its
 * source.
 */
export function Formula({ latex, inline, marked }: FormulaProps) {
  const text = useText(strings);
  const drawn = useMemo(() => {
    if (isTooCostly(latex)) return text.excessiveFormula;
    try {
      return typeset(stripDelimiters(latex), { inline, marked });
    } catch (error) {
      const reason = error instanceof Error ? error.message : String(error);
      return text.badFormula(reason.replace("KaTeX parse error: ", ""));
    }
  }, [latex, inline, marked, text]);

  if (typeof drawn !== "string") {
    return (
      <span
        className="formula"
        role="math"
        aria-label={latex}
        ref={(element) => element?.replaceChildren(drawn)}
      />
    );
  }
  return inline ? (
    <code className="formula-broken" title={drawn}>
      {latex}
    </code>
  ) : (
    <Problem>{drawn}</Problem>
  );
}
