// Everything that differs between the desktop window and a browser. No other folder may import Tauri.

import { isTauri } from "@tauri-apps/api/core";
import * as browserTab from "./browser/tab";
import * as browserTransport from "./browser/transport";
import * as nativeWindow from "./tauri/nativeWindow";
import * as tauriTransport from "./tauri/transport";

/** Whether the page came from `errata serve`. */
export const isServed = !isTauri();

export const { sendToCore, imageAddress } = isServed ? browserTransport : tauriTransport;
export const { setWindowTitle, setWindowTheme, onFileDrag } = isServed ? browserTab : nativeWindow;

export { default as appIcon } from "../../../src-tauri/icons/icon.svg?inline";

// Only in a browser.
export {
  connect,
  onPushed,
  signIn,
  signOut,
  useConnection,
  whenConnected,
} from "./browser/connection";
export { download } from "./browser/transport";

// Only in the desktop window.
export * from "./tauri/fileDialogs";
export { closeWindow, onCloseRequest } from "./tauri/nativeWindow";
