import { ArrowDown, ArrowUp } from "lucide-react";
import type { ComponentProps } from "react";

export type SortDirection = "ascending" | "descending";

/** A column's heading. `direction` is set on the column that the table is sorted by. */
export function SortButton({
  direction,
  children,
  ...rest
}: ComponentProps<"button"> & { direction?: SortDirection }) {
  const Arrow = direction === "descending" ? ArrowDown : ArrowUp;
  return (
    <button type="button" className="sort-button" data-sorted={direction} {...rest}>
      {children}
      <Arrow size={12} aria-hidden />
    </button>
  );
}
