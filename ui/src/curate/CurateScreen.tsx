import { CaseSensitive, FileInput, Grid3x3, Replace, ScanSearch, Vote } from "lucide-react";
import type { LucideIcon } from "lucide-react";
import { useEffect, useRef } from "react";
import type { ComponentType, KeyboardEvent } from "react";
import { isComposing, isTyping, useCommands } from "../commands";
import { Kbd } from "../components";
import { useText } from "../i18n";
import { ConsensusTool } from "./consensus/ConsensusTool";
import { leaveField } from "./leaveField";
import { ProposalsTool } from "./proposals/ProposalsTool";
import { ReplaceTool } from "./replace/ReplaceTool";
import { AgreementTool } from "./runs/AgreementTool";
import { ConfusionsTool } from "./runs/ConfusionsTool";
import { TOOLS, useCurate } from "./state";
import type { Tool } from "./state";
import { strings } from "./strings";
import { SuspectsTool } from "./suspects/SuspectsTool";
import "./curate.css";

const VIEWS: Record<Tool, [LucideIcon, ComponentType]> = {
  suspects: [ScanSearch, SuspectsTool],
  replace: [Replace, ReplaceTool],
  proposals: [FileInput, ProposalsTool],
  consensus: [Vote, ConsensusTool],
  agreement: [Grid3x3, AgreementTool],
  confusions: [CaseSensitive, ConfusionsTool],
};
const DIGITS = TOOLS.map((_, index) => String(index + 1));

function leaveOnEscape(event: KeyboardEvent): void {
  if (event.key === "Escape" && isTyping(event.target) && !isComposing(event)) leaveField();
}

export function CurateScreen() {
  const text = useText(strings);
  const current = useCurate((state) => state.tool);
  const wantsFocus = useCurate((state) => state.wantsFocus);
  const body = useRef<HTMLDivElement>(null);
  const group = text.title;
  useCommands([
    {
      id: "curate.pick",
      group,
      title: text.pickTool,
      keys: DIGITS,
      keysLabel: `1–${TOOLS.length}`,
      palette: false,
      run: (key = "") => useCurate.setState({ tool: TOOLS[DIGITS.indexOf(key)] }),
    },
    {
      id: "curate.edit",
      group,
      title: text.edit,
      keys: ["e"],
      palette: false,
      run: () => body.current?.querySelector<HTMLElement>("[data-first], input[name]")?.focus(),
    },
  ]);
  useEffect(() => body.current?.focus(), [current]);
  useEffect(() => {
    if (!wantsFocus) return;
    body.current?.querySelector<HTMLInputElement>("[data-first]")?.select();
    useCurate.setState({ wantsFocus: false });
  }, [wantsFocus]);

  // Only the tool in view is mounted, because most of them read the whole set.
  const [, View] = VIEWS[current];
  return (
    <div className="curate">
      <nav className="curate-tools" aria-label={text.pickTool}>
        {TOOLS.map((tool, index) => {
          const [Icon] = VIEWS[tool];
          return (
            <button
              key={tool}
              type="button"
              aria-current={tool === current || undefined}
              onClick={() => useCurate.setState({ tool, wantsFocus: true })}
            >
              <Icon size={15} aria-hidden />
              <span className="spacer truncate">{text.tools[tool]}</span>
              <Kbd keys={String(index + 1)} />
            </button>
          );
        })}
      </nav>
      <div
        key={current}
        ref={body}
        className="curate-body"
        data-tool={current}
        tabIndex={-1}
        onKeyDown={leaveOnEscape}
      >
        <h1>{text.tools[current]}</h1>
        <View />
      </div>
    </div>
  );
}
