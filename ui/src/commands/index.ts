export { holdsInput, isComposing, isTyping, leaveField, matches } from "./keys";
export { OnScreen, useCommands, useUnknownKeysWait } from "./registry";
export type { Command } from "./registry";
