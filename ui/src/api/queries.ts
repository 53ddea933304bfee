import { keepPreviousData, QueryClient, queryOptions, useQuery } from "@tanstack/react-query";
import type { Query } from "@tanstack/react-query";
import { OPERATIONS } from "./bindings";
import { call, callCancellable } from "./call";
import type { CallError, ReadName, RequestOf, ResponseOf } from "./call";
import { mayCall } from "./role";

// An answer stays valid until the workspace's revision changes, so none expires with time.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      staleTime: Infinity,
      gcTime: 30_000,
      retry: false,
      networkMode: "always",
      refetchOnWindowFocus: false,
    },
  },
});

export function operationOptions<Name extends ReadName>(name: Name, request: RequestOf<Name>) {
  return queryOptions<ResponseOf<Name>, CallError>({
    queryKey: [name, request],
    queryFn: (context) =>
      OPERATIONS[name].read === "cancellable"
        ? callCancellable(name, request, context.signal)
        : call(name, request),
  });
}

interface ReadOptions {
  enabled?: boolean;
  /** Show the last answer while that to a new request loads. */
  keepPrevious?: boolean;
}

/** Reads from core, and again whenever the workspace changes. */
export function useOperation<Name extends ReadName>(
  name: Name,
  request: RequestOf<Name>,
  { enabled = true, keepPrevious = false }: ReadOptions = {},
) {
  return useQuery({
    ...operationOptions(name, request),
    enabled: enabled && mayCall(name),
    placeholderData: keepPrevious ? (keepPreviousData as never) : undefined,
  });
}

/** How many samples a query lists. */
export function useCount(query: RequestOf<"first_page">) {
  const { data, error } = useOperation("first_page", { ...query, limit: 0 });
  return { count: data?.total, error };
}

export function prefetch<Name extends ReadName>(name: Name, request: RequestOf<Name>): void {
  void queryClient.prefetchQuery(operationOptions(name, request));
}

/** Diffs depend on nothing in the workspace but its comparison rules. */
export function rereadDiffs(): void {
  void queryClient.invalidateQueries({ queryKey: ["diffs"] });
}

/** The operations on one sample or on the reader whose answers change when an image is read. */
const USES_READINGS: readonly unknown[] = ["places", "doubts", "page_results", "reader_status"];

/** Resolves once the places and doubts on screen have been read again. */
export async function rereadAfterReading(): Promise<void> {
  await reread((query) => USES_READINGS.includes(query.queryKey[0]));
}

/** Whether the first part of a query's key names an operation whose answer no edit changes. */
function isPure(name: unknown): boolean {
  return String(name) in OPERATIONS && OPERATIONS[name as ReadName].read === "pure";
}

/** The samples that a query is about. Null if it is about the whole set. */
function samplesOf({ queryKey: [, request] }: Query): unknown[] | null {
  const { id, sample, ids } = (request ?? {}) as {
    id?: unknown;
    sample?: unknown;
    ids?: unknown[];
  };
  return (id ?? sample) === undefined ? (ids ?? null) : [id ?? sample];
}

/** Resolves once what is on screen about these samples has been read again. Null means any sample. */
export async function rereadSamples(edited: ReadonlySet<unknown> | null): Promise<void> {
  const isEdited = (sample: unknown) => edited?.has(sample) ?? true;
  await reread(
    (query) => !isPure(query.queryKey[0]) && (samplesOf(query)?.some(isEdited) ?? false),
  );
}

/** Resolves once what is on screen about the whole set, such as scores and counts, has been read again. */
export async function rereadWholeSet(): Promise<void> {
  await reread((query) => !isPure(query.queryKey[0]) && samplesOf(query) === null);
}

async function reread(predicate: (query: Query) => boolean): Promise<void> {
  // Invalidating alone would keep a first read that began before the change.
  await queryClient.cancelQueries({ predicate });
  await queryClient.invalidateQueries({ predicate });
}
