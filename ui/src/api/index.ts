export type * from "./bindings";
export { call, CallError, imageUrl, read, toCallError } from "./call";
export { write } from "./mutate";
export { isRefreshing, refresh, useDamage, useJob, useRevision } from "./pulse";
export {
  operationOptions,
  prefetch,
  queryClient,
  rereadDiffs,
  useCount,
  useOperation,
} from "./queries";
export { useTask } from "./task";
export * from "./saves";
