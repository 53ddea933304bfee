import { useCommands } from "../../commands";
import { useText } from "../../i18n";
import { CURATION_TOOLS, openCurationTool } from "../../state";
import { strings } from "./strings";

/** Offers each tool in the palette, whichever screen is shown. */
export function useCurationCommands(): void {
  const text = useText(strings);
  useCommands(
    CURATION_TOOLS.map((tool) => ({
      id: `curate.${tool}`,
      group: text.title,
      title: text.tools[tool],
      keys: tool === "replace" ? ["Mod+Shift+f"] : undefined,
      whileTyping: true,
      run: () => openCurationTool(tool),
    })),
  );
}
