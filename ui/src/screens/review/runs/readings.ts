// What a run read at one place of the label, from its diff against the label.

import type { Piece } from "../../../api";
import type { Range } from "../../../shared/places/places";

/** A stretch of a prediction. An empty one that differs marks where text was left out. */
export type Stretch = { text: string; differs: boolean };

/** A label that is no longer than this is shown whole. */
const SHORT_LABEL = 48;
const CONTEXT = { before: 8, after: 70 };
/** Text without spaces has no words, and the caret then stands for this many characters. */
const LONGEST_WORD = 24;

/** The range grown to whole words. */
export function wordsAt(label: string, { from, to }: Range): Range {
  const head = /\S*$/.exec(label.slice(Math.max(0, from - LONGEST_WORD), from))?.[0].length ?? 0;
  const tail = /^\S*/.exec(label.slice(to, to + LONGEST_WORD))?.[0].length ?? 0;
  const isWord = head + tail < LONGEST_WORD;
  return isWord ? { from: from - head, to: to + tail } : { from, to: Math.max(to, from + 1) };
}

/** The words, with a little of what comes before them and more of what follows. */
export function withContext(label: string, words: Range): Range {
  if (label.length <= SHORT_LABEL) return { from: 0, to: label.length };
  const lineStart = label.lastIndexOf("\n", words.from - 1) + 1;
  const start = Math.max(Math.min(lineStart, words.from), words.from - CONTEXT.before);
  return { from: wordsAt(label, { from: start, to: start }).from, to: words.to + CONTEXT.after };
}

export function readAt(pieces: readonly Piece[], { from, to }: Range): Stretch[] {
  const stretches: Stretch[] = [];
  let start = 0;
  for (const { left, right, ignored } of pieces) {
    const end = start + left.length;
    const isInRange = left ? start < to && end > from : from <= start && start <= to;
    if (isInRange) {
      const isSame = left === right;
      const text = isSame ? left.slice(Math.max(0, from - start), to - start) : right;
      stretches.push({
        text: text.slice(0, 2 * CONTEXT.after).replace(/\s+/g, " "),
        differs: !isSame && !ignored && left.trim() !== right.trim(),
      });
    }
    start = end;
  }
  return stretches;
}
