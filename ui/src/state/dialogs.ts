import { create } from "zustand";
import type { Localised } from "../api";
import type { CallPreset } from "../screens/inference/firstForm";

/** The dialogs that can be opened from anywhere. One shows at a time. */
export type AppDialog =
  | { kind: "palette" | "shortcuts" | "settings" | "guide" | "open" | "add-run" }
  | { kind: "merge" | "patch" | "shares" | "backup" }
  | { kind: "restore"; workspace: string }
  | { kind: "import"; path?: string }
  | { kind: "undo"; what: Localised }
  | { kind: "call"; preset: CallPreset }
  | { kind: "report"; version: string };

export const useDialog = create<{ dialog: AppDialog | null }>(() => ({ dialog: null }));

export function showDialog(dialog: AppDialog): void {
  useDialog.setState({ dialog });
}

export function closeDialog(): void {
  useDialog.setState({ dialog: null });
}
