import type { LucideIcon } from "lucide-react";
import { useEffect, useRef } from "react";
import type { ComponentType, KeyboardEvent } from "react";
import { isComposing, isTyping, useCommands } from "../../commands";
import { Kbd } from "../../components";
import { useText } from "../../i18n";
import { focusTool } from "./focusTool";
import { strings } from "./strings";

export interface ToolView<Tool extends string> {
  id: Tool;
  title: string;
  icon: LucideIcon;
  view: ComponentType;
}

interface ToolScreenProps<Tool extends string> {
  id: string;
  title: string;
  tools: readonly ToolView<Tool>[];
  current: Tool;
  /** Whether the tool's first field should get the focus once it is shown. */
  wantsFocus: boolean;
  onChange: (change: { tool?: Tool; wantsFocus?: boolean }) => void;
}

function leaveOnEscape(event: KeyboardEvent): void {
  if (event.key === "Escape" && isTyping(event.target) && !isComposing(event)) focusTool();
}

/**
 * A list of tools, and the chosen one beside it. Only the chosen tool is mounted, because most
 * tools read the whole set.
 */
export function ToolScreen<Tool extends string>(props: ToolScreenProps<Tool>) {
  const { id, title: group, tools, current, wantsFocus, onChange } = props;
  const text = useText(strings);
  const body = useRef<HTMLDivElement>(null);
  const digits = tools.map((_, index) => String(index + 1));
  useCommands([
    {
      id: `${id}.pick`,
      group,
      title: text.pickTool,
      keys: digits,
      keysLabel: `1–${tools.length}`,
      palette: false,
      run: (key = "") => onChange({ tool: tools[digits.indexOf(key)]?.id ?? current }),
    },
    {
      id: `${id}.edit`,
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
    onChange({ wantsFocus: false });
  }, [wantsFocus, onChange]);

  const shown = tools.find((tool) => tool.id === current);
  return (
    <div className="tool-screen">
      <nav className="tool-list" aria-label={text.pickTool}>
        {tools.map((tool, index) => (
          <button
            key={tool.id}
            type="button"
            aria-current={tool === shown || undefined}
            onClick={() => onChange({ tool: tool.id, wantsFocus: true })}
          >
            <tool.icon size={15} aria-hidden />
            <span className="spacer truncate">{tool.title}</span>
            <Kbd keys={String(index + 1)} />
          </button>
        ))}
      </nav>
      <div
        key={current}
        ref={body}
        className="tool-body"
        data-tool={current}
        tabIndex={-1}
        onKeyDown={leaveOnEscape}
      >
        <h1>{shown?.title}</h1>
        {shown && <shown.view />}
      </div>
    </div>
  );
}
