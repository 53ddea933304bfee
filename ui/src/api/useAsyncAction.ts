import { useMutation } from "@tanstack/react-query";
import type { CallError } from "./call";

/**
 * The state of an action that a form starts: whether it is pending, and its result or error. `run`
 * starts it. This hook writes nothing itself: an action that changes something calls `write`.
 */
export function useAsyncAction<Result, Input = void>(action: (input: Input) => Promise<Result>) {
  const state = useMutation<Result, CallError, Input>({
    mutationFn: action,
    networkMode: "always",
  });
  return { ...state, run: state.mutate };
}
