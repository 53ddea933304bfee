import { Camera, ChartColumn, Images, ScanEye, ScanText, Target, Trophy } from "lucide-react";
import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { TrainingTool } from "../../state";
import { CaptureTool } from "./capture/CaptureTool";
import { ChartsTool } from "./charts/ChartsTool";
import { PairsTool } from "./pairs/PairsTool";
import { ParseTool } from "./parse/ParseTool";
import { RewardsTool } from "./rewards/RewardsTool";
import { SelfCheckTool } from "./selfCheck/SelfCheckTool";
import { TargetsTool } from "./targets/TargetsTool";

export const TOOLS: readonly { id: TrainingTool; icon: LucideIcon; view: ComponentType }[] = [
  { id: "parse", icon: ScanText, view: ParseTool },
  { id: "check", icon: ScanEye, view: SelfCheckTool },
  { id: "pairs", icon: Images, view: PairsTool },
  { id: "capture", icon: Camera, view: CaptureTool },
  { id: "charts", icon: ChartColumn, view: ChartsTool },
  { id: "targets", icon: Target, view: TargetsTool },
  { id: "rewards", icon: Trophy, view: RewardsTool },
];
