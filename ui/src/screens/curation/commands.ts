import { useCommands } from "../../commands";
import { useText } from "../../i18n";
import { openCurate, TOOLS } from "./state";
import { strings } from "./strings";

/** Offers each tool in the palette, whichever screen is shown. */
export function useCurateCommands(): void {
  const text = useText(strings);
  useCommands(
    TOOLS.map((tool) => ({
      id: `curate.${tool}`,
      group: text.title,
      title: text.tools[tool],
      keys: tool === "replace" ? ["Mod+Shift+f"] : undefined,
      whileTyping: true,
      run: () => openCurate(tool),
    })),
  );
}
