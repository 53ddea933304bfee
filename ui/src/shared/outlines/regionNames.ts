import type { MatchKind, RegionView } from "../../api";
import { useSchemeNames } from "../../i18n";
import { useOverview } from "../../state";

/** The class of most regions. */
export const PLAIN_TEXT = "text_block";

const PREVIEW_LENGTH = 160;
/** Enough of a table's markup to hold that many characters of its cells. */
const MARKUP_LENGTH = 2000;

/**
 * Returns a function that names a region by its place in the reading order and its class, as in "3
 * Table".
 */
export function useRegionName() {
  const names = useSchemeNames();
  return (region: RegionView) => [region.place, names.class(region.class)].join(" ").trim();
}

/** The start of some content, on one line and without a table's tags. */
export function previewOf(kind: MatchKind | null, content: string | null): string {
  const start = (content ?? "").slice(0, MARKUP_LENGTH);
  const words = kind === "table" ? start.replace(/<[^<>]*>?/g, " ") : start;
  return words.replace(/\s+/g, " ").trim().slice(0, PREVIEW_LENGTH);
}

export function useClassOptions() {
  const names = useSchemeNames();
  return useOverview().scheme.classes.map(({ id }) => ({ value: id, label: names.class(id) }));
}
