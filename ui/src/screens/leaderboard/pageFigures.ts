import type { PageFigures } from "../../api";
import type { Scale } from "../../shared/scores/format";
import { formatScore } from "../../shared/scores/format";

const PERCENT: Scale = { format: (score) => formatScore(score, null), higherIsBetter: true };
const DISTANCE: Scale = { format: (score) => score.toFixed(3), higherIsBetter: false };

/** In the order of OmniDocBench's own table. `score` is Overall, or the mean of those of its parts that apply. */
export const SCALES = {
  score: PERCENT,
  text_edit: DISTANCE,
  formula_cdm: PERCENT,
  formula_edit: DISTANCE,
  table_teds: PERCENT,
  table_teds_s: PERCENT,
  table_edit: DISTANCE,
  read_order_edit: DISTANCE,
  layout_iou: PERCENT,
  content: PERCENT,
} satisfies Partial<Record<keyof PageFigures, Scale>>;

export type Figure = keyof typeof SCALES;

/** The figures that at least one of them has. */
export function figuresOf(all: (PageFigures | undefined)[]): Figure[] {
  return (Object.keys(SCALES) as Figure[]).filter((figure) =>
    all.some((figures) => typeof figures?.[figure] === "number"),
  );
}
