import { create } from "zustand";
import type {
  CallRequest,
  Filter,
  Judge,
  JudgePurpose,
  LayoutMode,
  Localised,
  Notice,
  Task,
} from "../api";
import { currentLocale, useSession } from "./session";
import { toast } from "./toasts";

/** What the dialog is opened for. */
export interface CallPreset {
  task: Task["kind"];
  run?: string;
  filter?: Filter;
  again?: boolean;
  twoStage?: LayoutMode;
  purpose?: JudgePurpose;
  /** The judge to start from. The default is the primary one. */
  judge?: Judge;
  /** An earlier job, to be changed and started again. */
  request?: CallRequest;
}

/** The dialogs that can be opened from anywhere. One shows at a time. */
export type AppDialog =
  | { kind: "palette" | "shortcuts" | "settings" | "guide" | "open" | "add-run" }
  | { kind: "merge" | "patch" | "shares" | "backup" }
  | { kind: "draft" | "add-ratings" }
  | { kind: "reader"; problem?: unknown }
  | { kind: "notices"; title: string; notices: Notice[] }
  | { kind: "restore"; workspace: string }
  | { kind: "import"; path?: string }
  | { kind: "undo"; what: Localised }
  | { kind: "call"; preset: CallPreset }
  | { kind: "report"; version: string };

export const useDialog = create<{ dialog: AppDialog | null }>(() => ({ dialog: null }));

/** The dialogs that a guest has a use for. The others touch the host. */
const FOR_GUESTS: AppDialog["kind"][] = [
  "palette",
  "shortcuts",
  "settings",
  "guide",
  "notices",
  "undo",
];
const OWNERS_ONLY = {
  en: "Only the workspace’s owner can do that.",
  zh: "只有工作区的所有者才能执行此操作。",
};

export function showDialog(dialog: AppDialog): void {
  if (useSession.getState().role === "owner" || FOR_GUESTS.includes(dialog.kind))
    useDialog.setState({ dialog });
  else toast(OWNERS_ONLY[currentLocale()]);
}

export function closeDialog(): void {
  useDialog.setState({ dialog: null });
}
