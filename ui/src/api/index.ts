export type * from "./bindings";
export { DEFAULTS } from "./bindings";
export { call, CallError, cropUrl, imageUrl, callCancellable, toCallError } from "./call";
export { SerialQueue } from "./SerialQueue";
export { enqueueWrites, untilStored, write } from "./write";
export { mayCall } from "./role";
export type { OperationName, RequestOf, ResponseOf } from "./call";
export { cancelJob, onJobsPolled, totalProgress, useRunningJobs } from "./jobs";
export {
  isRefreshing,
  isSameRevision,
  poll,
  refresh,
  useDamage,
  usePresent,
  useRevision,
} from "./pulse";
export {
  operationOptions,
  prefetch,
  queryClient,
  rereadDiffs,
  useCount,
  useOperation,
} from "./queries";
export { useAsyncAction } from "./useAsyncAction";
export * from "./saves";
