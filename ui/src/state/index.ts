export { useLayout } from "./layout";
export * from "./navigation";
export { useIsForDocuments, useOverview } from "./overview";
export * from "./saves";
export { setPreferences, useSession } from "./session";
export { closeDialog, showDialog } from "./dialogs";
export { useSettled } from "./useSettled";
export * from "./workspace";
export { createWorkspaceStore } from "./workspaceStore";
