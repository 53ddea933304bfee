// Typesetting with KaTeX, with limits so that no label or prediction can freeze the window.

import katex from "katex";

const MARK = "\\htmlClass{unmatched}";
const MAX_LENGTH = 12_000;
const MAX_DEPTH = 60;
/** KaTeX sets what is under an accent twice, so nested accents double the work at each level. */
const ACCENT_DEPTH = 8;
const ACCENT =
  /^\\(wide(hat|tilde|check)|hat|tilde|check|bar|vec|d{1,4}ot|acute|grave|breve|mathring|[Oo]ver\w*(arrow|harpoon|group|segment))\b/;
const NESTING = /\\(?:left|right)(?![a-zA-Z])|\\[a-zA-Z]+\s*\{?|\\.|[{}]/g;
/**
 * Macro definitions and alignments with a huge column count. A few bytes of these can take any
 * amount of time.
 */
const UNBOUNDED =
  /\\(?:[gex]?def|(?:future)?let|(?:new|renew|provide)command)(?![a-zA-Z])|align(?:ed)?at\*?\}(?!\s*(?:\d|\{\d\d?\}))/;
const DELIMITED = /^(?:\$\$(.*)\$\$|\$([^$]*)\$|\\\[(.*)\\\]|\\\((.*)\\\))$/s;
const INLINE = /\\\$|\$\$([^$]+)\$\$|\$([^$\n]+)\$|\\\((.{1,2000}?)\\\)|\\\[(.{1,2000}?)\\\]/gs;

export const stripDelimiters = (latex: string) =>
  DELIMITED.exec(latex.trim())?.slice(1).join("") ?? latex;

/** Whether typesetting it could hold up the window. */
export function isTooCostly(latex: string): boolean {
  if (latex.replaceAll(MARK, "").length > MAX_LENGTH || UNBOUNDED.test(latex)) return true;
  const depths: number[] = [];
  for (const [token] of latex.matchAll(NESTING)) {
    if (token === "}" || token === "\\right") depths.pop();
    if (token !== "\\left" && (token === "\\{" || !token.endsWith("{"))) continue;
    const depth = (depths.at(-1) ?? 0) + (ACCENT.test(token) ? ACCENT_DEPTH : 1);
    if (depth > MAX_DEPTH) return true;
    depths.push(depth);
  }
  return false;
}

export interface TypesetOptions {
  inline?: boolean;
  /** Whether core has marked the formula's unmatched symbols. */
  marked?: boolean;
}

/** Typesets a formula. Throws KaTeX's error if it cannot. */
export function typeset(latex: string, { inline, marked }: TypesetOptions = {}): HTMLElement {
  const element = document.createElement("span");
  katex.render(latex, element, {
    displayMode: !inline,
    output: "html",
    strict: "ignore",
    maxExpand: 3000,
    maxSize: 20,
    macros: { "\\mbox": "\\text{#1}", "\\label": "\\@firstoftwo{}{#1}" },
    trust: (context) =>
      marked === true &&
      context.command === "\\htmlClass" &&
      ["matched", "unmatched"].includes(context.class),
  });
  return element;
}

export interface TextSegment {
  source: string;
  /** The formula without its delimiters, if this segment is one. */
  latex?: string;
}

/** Splits a text into its prose and its formulas. */
export function splitFormulas(text: string): TextSegment[] {
  const found: TextSegment[] = [];
  let done = 0;
  for (const match of text.matchAll(INLINE)) {
    const latex = match.slice(1).join("");
    if (!latex) continue;
    found.push({ source: text.slice(done, match.index) }, { source: match[0], latex });
    done = match.index + match[0].length;
  }
  return [...found, { source: text.slice(done) }].filter(({ source }) => source);
}
