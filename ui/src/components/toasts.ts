import { create } from "zustand";
import { toCallError } from "../api/call";
import { currentText } from "../i18n";

export interface Toast {
  id: number;
  message: string;
  error?: boolean;
  action?: { label: string; run: () => unknown };
}

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));
let nextId = 0;

/** A notice replaces the one before it; errors stay until they have had their time. */
export function toast(message: string, options: Pick<Toast, "error" | "action"> = {}): void {
  useToasts.setState(({ toasts }) => {
    const kept = toasts.filter((shown) => shown.error && shown.message !== message).slice(-2);
    return { toasts: [...kept, { id: nextId++, message, ...options }] };
  });
}

export function toastError(error: unknown): void {
  toast(currentText(toCallError(error).localised), { error: true });
}

export function dismissToast(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => shown.id !== id) }));
}
