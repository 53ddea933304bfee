export type Direction = "up" | "down" | "left" | "right";
export type Box = Pick<DOMRect, "left" | "right" | "top" | "bottom">;

/** Layout rounds, so boxes that touch can overlap by a fraction of a pixel. */
const SLACK = 1;

/**
 * Finds the closest box in a direction, for moving the focus with arrow keys. Left and right stay
 * in the row. Up and down prefer the column.
 */
export function nearest<Cell extends { box: Box }>(
  from: Box,
  cells: Cell[],
  direction: Direction,
): Cell | undefined {
  const distance = ({ box }: Cell) => {
    const gaps = {
      up: from.top - box.bottom,
      down: box.top - from.bottom,
      left: from.left - box.right,
      right: box.left - from.right,
    };
    if (gaps[direction] < -SLACK) return Infinity;
    if (direction === "left" || direction === "right") {
      return Math.max(gaps.up, gaps.down) < -SLACK ? gaps[direction] : Infinity;
    }
    const middle = (from.left + from.right) / 2;
    return gaps[direction] + Math.max(0, box.left - middle, middle - box.right) / 2;
  };
  const distances = cells.map(distance);
  const least = Math.min(...distances);
  return least === Infinity ? undefined : cells[distances.indexOf(least)];
}
