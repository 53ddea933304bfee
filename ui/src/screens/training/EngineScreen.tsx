import { useCommands } from "../../commands";
import { toastError } from "../../components";
import { useText } from "../../i18n";
import { ToolScreen } from "../../shared/tools/ToolScreen";
import { requireSaved, showScreen } from "../../state";
import { useEngine } from "./state";
import type { Tool } from "./state";
import { strings } from "./strings";
import { TOOLS } from "./tools";

function openEngine(tool: Tool): void {
  void requireSaved().then(() => {
    useEngine.setState({ tool, wantsFocus: true });
    showScreen("engine");
  }, toastError);
}

/** Offers each tool in the palette, whichever screen is shown. */
export function useEngineCommands(): void {
  const text = useText(strings);
  useCommands(
    TOOLS.map(({ id }) => ({
      id: `engine.${id}`,
      group: text.title,
      title: text.tools[id],
      run: () => openEngine(id),
    })),
  );
}

export function EngineScreen() {
  const text = useText(strings);
  const { tool, wantsFocus } = useEngine();
  return (
    <ToolScreen
      id="engine"
      title={text.title}
      tools={TOOLS.map((each) => ({ ...each, title: text.tools[each.id] }))}
      current={tool}
      wantsFocus={wantsFocus}
      onChange={useEngine.setState}
    />
  );
}
