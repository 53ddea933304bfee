// Everything that depends on running inside Tauri. No other folder may import Tauri.

export { default as appIcon } from "../../../src-tauri/icons/icon.svg?inline";
export * from "./fileDialogs";
export * from "./nativeWindow";
export * from "./transport";
