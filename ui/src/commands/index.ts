export { isComposing, isTyping, leaveField } from "./keys";
export { useCommands } from "./registry";
export type { Command } from "./registry";
