import { toCallError } from "../api/call";
import { currentLocale } from "./session";
import { createWorkspaceStore } from "./workspaceStore";

export interface Toast {
  id: number;
  message: string;
  error?: boolean;
  action?: { label: string; run: () => unknown };
}

// The toasts go when another workspace opens, because a button such as Undo would act on the wrong
// one.
export const useToasts = createWorkspaceStore<{ toasts: Toast[] }>({ toasts: [] });
let nextId = 0;

/**
 * Shows a message. It replaces an earlier notice, but the last two errors stay until they time out.
 */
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

export function dismissErrors(): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => !shown.error) }));
}
