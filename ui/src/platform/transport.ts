// How the UI reaches core: through Tauri's IPC for operations, and a custom protocol for images.

import { convertFileSrc, invoke } from "@tauri-apps/api/core";

/** Sends one request to core. Rejects with whatever core answered. */
export function sendToCore<Response>(message: Record<string, unknown>): Promise<Response> {
  return invoke<Response>("call", message);
}

/** The address at which core serves a sample's image. */
export function imageAddress(sample: string): string {
  return convertFileSrc(sample, "image");
}
