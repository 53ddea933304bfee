// Whether the review screen has caught up with the keys pressed so far. A key that it is not ready
// for waits in the queue of keys, so that it does the same at any pace.

import { useLayoutEffect } from "react";
import { isRefreshing, queryClient, type Operations } from "../../api";
import { isSaving } from "../../api/saves";
import { useUnknownKeysWait } from "../../commands";
import { isMoving } from "./openQueue";

/** What the commands that act on the screen are made from. */
const SHOWN_OPERATIONS: readonly unknown[] = [
  "sample",
  "doubts",
  "draft",
  "page_results",
] satisfies (keyof Operations)[];

let isLoading = false;

/** The sample that the reviewer has gone to is the one on screen. */
export const isShowingCurrentSample = () => !isMoving() && !isLoading;

const isReading = () =>
  queryClient.isFetching({ predicate: ({ queryKey }) => SHOWN_OPERATIONS.includes(queryKey[0]) }) >
  0;

/** It is also shown with every change made so far. */
export const isUpToDate = () =>
  isShowingCurrentSample() && !isSaving() && !isRefreshing() && !isReading();

/** `loading`: the last sample is still in view. */
export function useReadiness(loading: boolean): void {
  useLayoutEffect(() => {
    isLoading = loading;
    return () => void (isLoading = false);
  }, [loading]);
  // What is on its way may bring a command for the key, such as a proposal's.
  useUnknownKeysWait(isUpToDate);
}
