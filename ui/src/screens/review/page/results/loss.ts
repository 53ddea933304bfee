import type { Match, RunPage } from "../../../../api";

export type Loss = "none" | "slight" | "heavy" | "missed";

/** A symbol for each level of loss, so that colour is not the only signal. */
export const LOSS_MARKS: Record<Loss, string> = { none: "✓", slight: "~", heavy: "!", missed: "✕" };

const HEAVY_FROM = 0.1;

/** The fraction of its points that a match lost, by the metric that counts towards Overall. */
function lostFraction({ teds, cdm, edits, length }: Match): number {
  const kept = teds ?? cdm;
  return kept === null ? edits / Math.max(length, 1) : 1 - kept;
}

export function lossOf(match: Match): Loss {
  const fraction = lostFraction(match);
  if (fraction <= 0) return "none";
  if (match.pred === "") return "missed";
  return fraction < HEAVY_FROM ? "slight" : "heavy";
}

/** Each region's worst match. A formula has one for every row. */
export function worstMatches(page: Pick<RunPage, "matches"> | undefined): Map<string, Match> {
  const worst = new Map<string, Match>();
  for (const match of page?.matches ?? []) {
    for (const block of match.blocks) {
      const other = worst.get(block);
      if (!other || lostFraction(match) > lostFraction(other)) worst.set(block, match);
    }
  }
  return worst;
}

export function figureOf(match: Match): string {
  if (match.teds !== null) return `TEDS ${(100 * match.teds).toFixed(1)}`;
  if (match.cdm !== null) return `CDM ≈ ${(100 * match.cdm).toFixed(1)}`;
  return `NED ${lostFraction(match).toFixed(3)}`;
}
