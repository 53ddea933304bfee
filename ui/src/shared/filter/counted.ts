import type { Counts, Filter } from "../../api";
import { STATUSES } from "../../i18n";

/**
 * The condition that leaves out the excluded samples, which no score counts. It is empty while there
 * are none, so that the filter bar shows only conditions that matter.
 */
export const withoutExcluded = ({ rejected }: Counts): Filter =>
  rejected > 0 ? { statuses: STATUSES.filter((status) => status !== "rejected") } : {};
