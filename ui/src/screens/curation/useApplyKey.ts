import { useCommands } from "../../commands";

/** Every tool is applied by the same key, also from within its fields. */
export function useApplyKey(group: string, title: string, enabled: boolean, run: () => void): void {
  useCommands([
    { id: "curate.apply", group, title, keys: ["Mod+Enter"], whileTyping: true, enabled, run },
  ]);
}
