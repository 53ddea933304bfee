import DOMPurify from "dompurify";
import { createElement, type ReactNode } from "react";
import { Formula } from "./Formula";
import { splitFormulas } from "./latex";

const TAGS = ["b", "strong", "i", "em", "u", "s", "sub", "sup", "br", "p", "ul", "ol", "li"];
/** The limit for one cell. So few tags cannot nest deep enough to slow the parser. */
const MAX_TAGS = 200;
const MAX_LENGTH = 200_000;
const MAX_FORMULAS = 1000;
const MAX_LATEX_LENGTH = 40_000;

/** Whether all of its formulas can be typeset without holding up the window. */
export function isCheapToTypeset(markup: string): boolean {
  if (markup.length > MAX_LENGTH) return false;
  const formulas = splitFormulas(markup).flatMap(({ latex }) => latex ?? []);
  return formulas.length <= MAX_FORMULAS && formulas.join("").length <= MAX_LATEX_LENGTH;
}

/** Text with its formulas. Anything else that looks like markup is shown as it is written. */
export function Prose({ text }: { text: string }) {
  return splitFormulas(text).map(({ source, latex }, index) =>
    latex ? <Formula key={index} inline latex={latex} /> : source.replaceAll("\\$", "$"),
  );
}

/** Rebuilds the tree from tag names and text alone, so that no parsed node reaches the page. */
function rebuild(parent: Node): ReactNode[] {
  return [...parent.childNodes].map((node, key) =>
    node instanceof Element ? (
      createElement(node.localName, { key }, ...rebuild(node))
    ) : (
      <Prose key={key} text={node.textContent ?? ""} />
    ),
  );
}

/**
 * A table cell's HTML, with only its emphasis, lists and formulas. If it has too many tags, `text`
 * is shown instead.
 */
export function CellMarkup({ html, text }: { html: string; text: string }) {
  if (html === text || html.split("<").length > MAX_TAGS) return <Prose text={text} />;
  const clean = DOMPurify.sanitize(html, {
    ALLOWED_TAGS: TAGS,
    ALLOWED_ATTR: [],
    RETURN_DOM_FRAGMENT: true,
  });
  return clean && rebuild(clean);
}
