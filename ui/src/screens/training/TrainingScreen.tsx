import { useCommands } from "../../commands";
import { useText } from "../../i18n";
import { ToolScreen } from "../../shared/tools/ToolScreen";
import { openTrainingTool, useTrainingTool } from "../../state";
import { strings } from "./strings";
import { TOOLS } from "./tools";

/** Offers each tool in the palette, whichever screen is shown. */
export function useTrainingCommands(): void {
  const text = useText(strings);
  useCommands(
    TOOLS.map(({ id }) => ({
      id: `engine.${id}`,
      group: text.title,
      title: text.tools[id],
      needs: "write_pairs",
      run: () => openTrainingTool(id),
    })),
  );
}

export function TrainingScreen() {
  const text = useText(strings);
  const { tool, wantsFocus } = useTrainingTool();
  return (
    <ToolScreen
      id="engine"
      title={text.title}
      tools={TOOLS.map((each) => ({ ...each, title: text.tools[each.id] }))}
      current={tool}
      wantsFocus={wantsFocus}
      onChange={useTrainingTool.setState}
    />
  );
}
