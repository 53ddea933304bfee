export { isComposing, isTyping } from "./keys";
export { useCommands } from "./registry";
export type { Command } from "./registry";
