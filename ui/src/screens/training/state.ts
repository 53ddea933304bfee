import { createWorkspaceStore } from "../../state";

export type Tool = "parse" | "check" | "pairs" | "capture" | "charts" | "targets" | "rewards";

export const useEngine = createWorkspaceStore<{ tool: Tool; wantsFocus: boolean }>({
  tool: "parse",
  wantsFocus: false,
});
