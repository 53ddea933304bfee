export type * from "./bindings";
export { call, CallError, imageUrl, read, toCallError } from "./call";
export { SerialQueue } from "./SerialQueue";
export { enqueueWrites, write } from "./write";
export type { RequestOf, ResponseOf } from "./call";
export { isRefreshing, refresh, useDamage, useJob, useRevision } from "./pulse";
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
