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

export type CostedMatch = { match: Match; points: number };

/** The matches that lost points, the costliest first. */
export function costliestFirst(page: Pick<RunPage, "matches" | "points_lost">): CostedMatch[] {
  return page.matches
    .map((match, index) => ({ match, points: page.points_lost[index] ?? 0 }))
    .filter(({ points }) => points > 0)
    .toSorted((one, other) => other.points - one.points);
}

/** The kind of content, and the way of failing it, that together cost the most. */
export function mainCause(losses: CostedMatch[]) {
  const causes = (["text", "table", "formula"] as const).flatMap((kind) =>
    (["leftOut", "misread"] as const).map((how) => {
      const own = losses.filter(
        ({ match }) => match.kind === kind && (match.pred === "") === (how === "leftOut"),
      );
      return { kind, how, count: own.length, points: own.reduce((sum, it) => sum + it.points, 0) };
    }),
  );
  const [main] = causes.toSorted((one, other) => other.points - one.points);
  return main?.count ? main : undefined;
}
