export { isComposing, isTyping, leaveField, matches } from "./keys";
export { useCommands } from "./registry";
export type { Command } from "./registry";
