import { CaseSensitive, FileInput, Grid3x3, Replace, ScanSearch, Vote } from "lucide-react";
import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import { useText } from "../../i18n";
import { ToolScreen } from "../../shared/tools/ToolScreen";
import type { CurationTool } from "../../state";
import { CURATION_TOOLS, useCurationTool } from "../../state";
import { ConsensusTool } from "./consensus/ConsensusTool";
import { ProposalsTool } from "./proposals/ProposalsTool";
import { ReplaceTool } from "./replace/ReplaceTool";
import { AgreementTool } from "./runs/AgreementTool";
import { ConfusionsTool } from "./runs/ConfusionsTool";
import { strings } from "./strings";
import { SuspectsTool } from "./suspects/SuspectsTool";

const VIEWS: Record<CurationTool, { icon: LucideIcon; view: ComponentType }> = {
  suspects: { icon: ScanSearch, view: SuspectsTool },
  replace: { icon: Replace, view: ReplaceTool },
  proposals: { icon: FileInput, view: ProposalsTool },
  consensus: { icon: Vote, view: ConsensusTool },
  agreement: { icon: Grid3x3, view: AgreementTool },
  confusions: { icon: CaseSensitive, view: ConfusionsTool },
};

export function CurationScreen() {
  const text = useText(strings);
  const { tool: current, wantsFocus } = useCurationTool();
  return (
    <ToolScreen
      id="curate"
      title={text.title}
      tools={CURATION_TOOLS.map((id) => ({
        id,
        title: text.tools[id],
        ...VIEWS[id],
      }))}
      current={current}
      wantsFocus={wantsFocus}
      onChange={useCurationTool.setState}
    />
  );
}
