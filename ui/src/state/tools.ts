// Which tool is chosen on each of the two screens that list tools. Other screens link to them.

import { showScreen } from "./navigation";
import { toastError } from "./toasts";
import { requireSaved } from "./workspace";
import { createWorkspaceStore } from "./workspaceStore";

export const CURATION_TOOLS = [
  "suspects",
  "replace",
  "proposals",
  "consensus",
  "agreement",
  "confusions",
] as const;
export type CurationTool = (typeof CURATION_TOOLS)[number];

export type TrainingTool =
  "parse" | "check" | "pairs" | "capture" | "charts" | "targets" | "rewards";

interface ToolChoice<Tool> {
  tool: Tool;
  /** Whether the tool's first field should get the focus once it is shown. */
  wantsFocus: boolean;
}

export const useCurationTool = createWorkspaceStore<ToolChoice<CurationTool>>({
  tool: "suspects",
  wantsFocus: false,
});

export const useTrainingTool = createWorkspaceStore<ToolChoice<TrainingTool>>({
  tool: "parse",
  wantsFocus: false,
});

/** Shows a curation tool from any screen, ready for typing. */
export function openCurationTool(tool: CurationTool): void {
  void requireSaved().then(() => {
    useCurationTool.setState({ tool, wantsFocus: true });
    showScreen("curate");
  }, toastError);
}

/** Shows a tool for training data from any screen, ready for typing. */
export function openTrainingTool(tool: TrainingTool): void {
  void requireSaved().then(() => {
    useTrainingTool.setState({ tool, wantsFocus: true });
    showScreen("engine");
  }, toastError);
}
