export * from "./fixture";
export { Sandbox } from "./sandbox";
export { Served } from "./served";
export { AppWindow, button, menuItem } from "./window";
export type { Target } from "./window";
export { NINE_SAMPLES } from "./nineSamples";
export * from "./pages";
export { mockModelServer } from "./mockModelServer";
export { violations } from "./accessibility";
