import type { Piece } from "../../api/bindings";

/** A difference, with its place in the left text. `piece` is its index among the pieces. */
export type Hunk = Piece & { piece: number; from: number; to: number };

export const leftOf = (pieces: readonly Piece[]) => pieces.map((piece) => piece.left).join("");

/** Whether the two sides of a hunk differ only in CRLF against LF. The LF may open the next piece. */
export function differsInLineEndsOnly(pieces: readonly Piece[], index: number): boolean {
  const [piece, next] = [pieces[index], pieces[index + 1]];
  if (!piece || piece.left === piece.right) return false;
  const plain = (side: keyof Piece) =>
    (piece[side] + (next?.[side].charAt(0) ?? "")).replaceAll("\r\n", "\n");
  return plain("left") === plain("right");
}

/** The differences worth a reviewer's attention, in order. */
export function hunksOf(pieces: readonly Piece[]): Hunk[] {
  const hunks: Hunk[] = [];
  let from = 0;
  pieces.forEach(({ left, right }, piece) => {
    const to = from + left.length;
    if (left !== right && !differsInLineEndsOnly(pieces, piece))
      hunks.push({ left, right, piece, from, to });
    from = to;
  });
  return hunks;
}

/** The hunk at `index`, or the last one when taking hunks has left fewer. */
export const nearestHunk = (hunks: readonly Hunk[], index: number) =>
  hunks[Math.min(index, hunks.length - 1)];

export const applyHunk = (text: string, { from, to, right }: Hunk) =>
  text.slice(0, from) + right + text.slice(to);
