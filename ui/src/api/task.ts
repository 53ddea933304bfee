import { useMutation } from "@tanstack/react-query";
import type { CallError } from "./call";

/** Work that a form starts: `mutate` runs it, and the rest says how it is going. */
export function useTask<Result, Input = void>(work: (input: Input) => Promise<Result>) {
  return useMutation<Result, CallError, Input>({ mutationFn: work, networkMode: "always" });
}
