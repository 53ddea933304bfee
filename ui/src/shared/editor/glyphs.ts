// Characters that cannot be told apart by eye, and how the editor and the diffs show them.

/** `substitute` is drawn instead of the character, which then cannot reorder or hide its neighbours. */
export type Glyph = { className: string; title?: string; substitute?: string };

/**
 * Format characters that are part of the spelling: a joiner after a letter of a script whose letters
 * join, and the Arabic signs that are drawn. A substitute for one would break its word apart.
 */
const SPELLING = String.raw`(?<=[\u0600-\u0dff\u1000-\u109f\u1780-\u18af])[\u200c\u200d]|[\u0600-\u0605\u06dd]`;
const INVISIBLE = String.raw`(?![\t\n]|${SPELLING})[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800\ufffc]`;
const FULL_WIDTH = String.raw`[\uff01-\uff60\uffe0-\uffe6]`;
const invisible = new RegExp(INVISIBLE, "u");
const fullWidth = new RegExp(FULL_WIDTH, "u");

/** Matches a run of spaces, or one other character that `glyphOf` describes. */
export const glyphPattern = () =>
  new RegExp(String.raw` +|\t|\p{Zs}|${INVISIBLE}|${FULL_WIDTH}`, "gu");

const ABBREVIATIONS: Record<string, string> = {
  "\0": "NUL",
  "\r": "CR",
  "\x1b": "ESC",
  "\u00ad": "SHY",
  "\u061c": "ALM",
  "\u200b": "ZWSP",
  "\u200c": "ZWNJ",
  "\u200d": "ZWJ",
  "\u200e": "LRM",
  "\u200f": "RLM",
  "\u202a": "LRE",
  "\u202b": "RLE",
  "\u202c": "PDF",
  "\u202d": "LRO",
  "\u202e": "RLO",
  "\u2060": "WJ",
  "\u2066": "LRI",
  "\u2067": "RLI",
  "\u2068": "FSI",
  "\u2069": "PDI",
  "\ufeff": "BOM",
};

export function glyphOf(match: string, beforeLineFeed = false): Glyph {
  if (match === " ") return { className: "glyph-space" };
  if (match.startsWith(" ")) return { className: "glyph-space glyph-spaces" };
  if (match === "\t") return { className: "glyph-tab" };
  if (match === "\n") return { className: "glyph-line-feed" };
  const title = `U+${(match.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
  if (match === "\r" && beforeLineFeed)
    return { className: "glyph-line-end", title, substitute: "CRLF" };
  if (invisible.test(match))
    return { className: "glyph-invisible", title, substitute: ABBREVIATIONS[match] ?? title };
  return { className: fullWidth.test(match) ? "glyph-full-width" : "glyph-odd-space", title };
}
