import type { ShownChange } from "../../../api";
import { classes } from "../../../components";
import { ClippedText } from "../../../shared/diff/ClippedText";
import { VisibleText } from "../../../shared/editor";
import { Formula } from "../../../shared/rendered/Formula";
import { isTooCostly, typeset } from "../../../shared/rendered/latex";

/** The most characters of a span that fit in a row. */
const SHORT = 34;

interface ChangeViewProps {
  change: ShownChange;
  /** On as many lines as it needs, and not cut to one. */
  whole?: boolean;
}

const onOneLine = (text: string) => text.replace(/\s*\n\s*/g, " ↵ ").replace(/ {2,}/g, " ");

function Span({ text, other, whole }: { text: string; other: string; whole?: boolean }) {
  const withoutSpaces = (side: string) => side.replace(/\s/g, "");
  const isOfSpacing = withoutSpaces(text) === withoutSpaces(other);
  if (whole) return <ClippedText text={text} whiteSpace={isOfSpacing} />;
  const characters = [...(isOfSpacing ? text.replace(/\r?\n/g, "↵") : onOneLine(text))];
  const shown = characters.slice(0, SHORT).join("") + (characters.length > SHORT ? "…" : "");
  return <VisibleText text={shown} whiteSpace={isOfSpacing} />;
}

function Replacement({ change: { found, alternative }, whole }: ChangeViewProps) {
  if (alternative === null) return null;
  return (
    <span className="excerpt-span">
      {found && (
        <del>
          <Span text={found} other={alternative} whole={whole} />
        </del>
      )}
      {found && alternative && <span className="excerpt-arrow">→</span>}
      {alternative && (
        <ins>
          <Span text={alternative} other={found} whole={whole} />
        </ins>
      )}
    </span>
  );
}

/** The formula with one symbol marked. A command that takes an argument cannot be, and is left as it is. */
function withMarked({ before, after }: ShownChange, symbol: string): string {
  const marked = `${before}{\\htmlClass{unmatched}{${symbol}}}${after}`;
  try {
    if (symbol.trim() && !isTooCostly(marked) && typeset(marked, { marked: true })) return marked;
  } catch {
    // The formula is drawn below without a mark.
  }
  return before + symbol + after;
}

function FormulaChange({ change }: ChangeViewProps) {
  const { found, alternative } = change;
  return (
    <div className="excerpt excerpt-formula">
      <span className="excerpt-found">
        <Formula inline marked latex={withMarked(change, found)} />
      </span>
      {alternative !== null && (
        <span className="excerpt-alternative">
          <Formula inline marked latex={withMarked(change, alternative)} />
        </span>
      )}
    </div>
  );
}

/** A table's cells are divided by a rule, where core gives a tab. */
function Context({ text, isTable }: { text: string; isTable: boolean }) {
  if (!isTable) return <VisibleText text={onOneLine(text)} />;
  return text.split("\t").map((cell, index) => (
    <span key={index} className="excerpt-cell">
      {cell}
    </span>
  ));
}

/** A change in its place: words in their line, a cell in its row, or a symbol in its typeset formula. */
export function ChangeView({ change, whole }: ChangeViewProps) {
  if (change.holds === "formula") return <FormulaChange change={change} />;
  const isTable = change.holds === "table";
  return (
    <div className={classes("excerpt", whole ? "excerpt-whole" : "excerpt-line")} dir="auto">
      <span className="excerpt-before">
        <span>
          <Context text={change.before} isTable={isTable} />
        </span>
      </span>
      <Replacement change={change} whole={whole} />
      <span className="excerpt-after">
        <Context text={change.after} isTable={isTable} />
      </span>
    </div>
  );
}
