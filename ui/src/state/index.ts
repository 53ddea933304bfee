export { useLayout } from "./layout";
export * from "./navigation";
export {
  useHasJudge,
  useIsDocumentScheme,
  useOverview,
  useProse,
  useShownRunCount,
} from "./overview";
export { dismissErrors, toast, toastError } from "./toasts";
export * from "./tools";
export { currentLocale, setPreferences, useLocale, useSession } from "./session";
export { closeDialog, showDialog } from "./dialogs";
export type { CallPreset } from "./dialogs";
export { useDebounced } from "./useDebounced";
export * from "./workspace";
export { createWorkspaceStore } from "./workspaceStore";
