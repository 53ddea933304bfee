// Whether the Review screen has caught up with the keys pressed so far. A key that it is not ready
// for waits in the key queue, so that a key does the same however fast it is typed.

import { useLayoutEffect } from "react";
import { isRefreshing, queryClient, type Operations } from "../../api";
import { isSaving } from "../../api/saves";
import { useUnknownKeysWait } from "../../commands";
import { isMoving } from "./openQueue";

/** The operations whose responses the commands act on. */
const SHOWN_OPERATIONS: readonly unknown[] = [
  "sample",
  "doubts",
  "draft",
  "page_results",
] satisfies (keyof Operations)[];

let isLoading = false;

/** Whether the sample on screen is the one that the reviewer has gone to. */
export const isShowingCurrentSample = () => !isMoving() && !isLoading;

const isReading = () =>
  queryClient.isFetching({ predicate: ({ queryKey }) => SHOWN_OPERATIONS.includes(queryKey[0]) }) >
  0;

/** Whether that sample is also shown with every change made so far. */
export const isUpToDate = () =>
  isShowingCurrentSample() && !isSaving() && !isRefreshing() && !isReading();

/** Reports the screen's readiness. `loading` means that the previous sample is still in view. */
export function useReadiness(loading: boolean): void {
  useLayoutEffect(() => {
    isLoading = loading;
    return () => void (isLoading = false);
  }, [loading]);
  // A response that is still loading may bring a command for the key, such as a proposal's.
  useUnknownKeysWait(isUpToDate);
}
