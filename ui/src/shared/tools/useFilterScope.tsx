import { useRef } from "react";
import type { Filter } from "../../api";
import { useText } from "../../i18n";
import { FilterBar } from "../filter";
import { strings } from "./strings";

/**
 * A filter bar for a tool. `isReported` is false while its search box holds typing that is not in
 * `filter` yet.
 */
export function useFilterScope(filter: Filter, onChange: (filter: Filter) => void) {
  const text = useText(strings);
  const group = useRef<HTMLDivElement>(null);
  const bar = (
    <div ref={group} className="tool-scope" role="group" aria-label={text.within}>
      <span>{text.within}</span>
      <FilterBar filter={filter} onChange={onChange} />
    </div>
  );
  const isReported = () => group.current?.querySelector("input")?.value === (filter.text ?? "");
  return { bar, isReported };
}
