import type { ReactNode } from "react";
import { glyphOf, glyphPattern } from "./glyphs";

interface VisibleTextProps {
  text: string;
  /** Marks ordinary spaces, tabs and line ends as well. */
  whiteSpace?: boolean;
}

const ANY_GLYPH = new RegExp(`${glyphPattern().source}|\\n`, "gu");
const ODD_GLYPH = new RegExp(`(?![ \\t])(?:${glyphPattern().source})`, "gu");

/** Read-only text in which invisible and look-alike characters are marked. */
export function VisibleText({ text, whiteSpace }: VisibleTextProps) {
  const nodes: ReactNode[] = [];
  let done = 0;
  for (const { 0: match, index } of text.matchAll(whiteSpace ? ANY_GLYPH : ODD_GLYPH)) {
    const end = index + match.length;
    const { className, title, substitute } = glyphOf(match, text[end] === "\n");
    nodes.push(text.slice(done, index));
    done = end;
    if (!whiteSpace && match === "\r" && [undefined, "\n"].includes(text[end])) continue;
    nodes.push(
      <span key={index} className={className} title={title} data-glyph={substitute}>
        {substitute ? null : match}
      </span>,
    );
  }
  return [...nodes, text.slice(done)];
}
