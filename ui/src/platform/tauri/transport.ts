// How the UI reaches core: through Tauri's IPC for operations, and a custom protocol for images.

import { convertFileSrc, invoke } from "@tauri-apps/api/core";
import type { Message } from "../message";

/** Sends one request to core. Rejects with whatever core answered. */
export function sendToCore<Response>({ operation, request, ticket }: Message): Promise<Response> {
  return invoke<Response>("call", { operation, request, ticket });
}

/** The address at which core serves a sample's image. */
export function imageAddress(sample: string): string {
  return convertFileSrc(sample, "image");
}
