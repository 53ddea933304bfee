export { holdsInput, isComposing, isTyping, leaveField, matches } from "./keys";
export { OnScreen, useCommands } from "./registry";
export type { Command } from "./registry";
