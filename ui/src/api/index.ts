export type * from "./bindings";
export { call, CallError, imageUrl, toCallError } from "./call";
export { mutate, write } from "./mutate";
export { refresh, useJob, useRevision } from "./pulse";
export { operationOptions, prefetch, queryClient, rereadDiffs, useOperation } from "./queries";
export { useTask } from "./task";
