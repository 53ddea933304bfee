import { toCallError } from "../api/call";
import { currentLocale } from "./session";
import { createWorkspaceStore } from "./workspaceStore";

export interface Toast {
  id: number;
  message: string;
  error?: boolean;
  action?: { label: string; run: () => unknown };
}

// In another workspace, a button such as Undo would act on the wrong one.
export const useToasts = createWorkspaceStore<{ toasts: Toast[] }>({ toasts: [] });
let nextId = 0;

/** A notice replaces the one before it; errors stay until they have had their time. */
export function toast(message: string, options: Pick<Toast, "error" | "action"> = {}): void {
  useToasts.setState(({ toasts }) => {
    const kept = toasts.filter((shown) => shown.error && shown.message !== message).slice(-2);
    return { toasts: [...kept, { id: nextId++, message, ...options }] };
  });
}

/** Reports a failure. As a `catch` handler, it makes the promise resolve to undefined. */
export function toastError(error: unknown): undefined {
  toast(toCallError(error).localised[currentLocale()], { error: true });
}

export function dismissToast(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => shown.id !== id) }));
}
