import type { Piece } from "../../api/bindings";

/** A difference, with its place in the left text. `piece` is its index among the pieces. */
export type Hunk = Pick<Piece, Side> & { piece: number; from: number; to: number };

export type Side = "left" | "right";

export const leftOf = (pieces: readonly Piece[]) => pieces.map((piece) => piece.left).join("");

/** Whether the two sides of a hunk differ only in CRLF against LF. The LF may open the next piece. */
export function differsInLineEndsOnly(pieces: readonly Piece[], index: number): boolean {
  const piece = pieces[index];
  const next = pieces[index + 1];
  if (!piece || piece.left === piece.right) return false;
  const plain = (side: Side) => {
    const text = piece[side].replaceAll("\r\n", "\n");
    return next?.[side].startsWith("\n") ? text.replace(/\r$/, "") : text;
  };
  return plain("left") === plain("right");
}

/** The differences in order, without those that the rules ignore and those of line ends alone. */
export function hunksOf(pieces: readonly Piece[]): Hunk[] {
  const hunks: Hunk[] = [];
  let from = 0;
  pieces.forEach(({ left, right, ignored }, piece) => {
    const to = from + left.length;
    if (left !== right && !ignored && !differsInLineEndsOnly(pieces, piece))
      hunks.push({ left, right, piece, from, to });
    from = to;
  });
  return hunks;
}

/** The hunk at `index`, or the last one when taking hunks has left fewer. */
export const nearestHunk = (hunks: readonly Hunk[], index: number) =>
  hunks[Math.min(index, hunks.length - 1)];

/**
 * Converts the line ends of `text` to those that `label` has at `position`. If the label has only
 * one line, `text` is unchanged.
 */
function withLineEnds(text: string, label: string, position: number): string {
  const ahead = label.indexOf("\n", position);
  const nearest = ahead < 0 ? label.lastIndexOf("\n") : ahead;
  if (nearest < 0) return text;
  return text.replace(/\r?\n/g, label[nearest - 1] === "\r" ? "\r\n" : "\n");
}

/** Replaces a range of a label with text from elsewhere, converted to the label's line ends. */
export const splice = (label: string, from: number, to: number, text: string) =>
  label.slice(0, from) + withLineEnds(text, label, from) + label.slice(to);

/** The right text, with the left one's line ends. */
export function wholeRight(pieces: readonly Piece[]): string {
  const label = leftOf(pieces);
  let position = 0;
  const taken = pieces.map(({ left, right }, piece) => {
    const from = position;
    position += left.length;
    const stays = left === right || differsInLineEndsOnly(pieces, piece);
    return stays ? left : withLineEnds(right, label, from);
  });
  return taken.join("");
}
