import { convertFileSrc, invoke } from "@tauri-apps/api/core";
import type { ErrorCode, Localised, Operations, Error as Rejection } from "./bindings";

export type OperationName = keyof Operations;
export type RequestOf<Name extends OperationName> = Operations[Name]["request"];
export type ResponseOf<Name extends OperationName> = Operations[Name]["response"];

/** A failed operation. `code` is null when the fault did not come from core. */
export class CallError extends Error {
  constructor(
    readonly code: ErrorCode | null,
    readonly localised: Localised,
  ) {
    super(localised.en);
  }
}

function isRejection(value: unknown): value is Rejection {
  return typeof value === "object" && value !== null && "code" in value && "message" in value;
}

export function toCallError(thrown: unknown): CallError {
  if (thrown instanceof CallError) return thrown;
  if (!(thrown instanceof Error) && isRejection(thrown)) {
    return new CallError(thrown.code, thrown.message);
  }
  const message = thrown instanceof Error ? thrown.message : String(thrown);
  return new CallError(null, { en: message, zh: message });
}

/** Runs one of core's operations. Rejects with a `CallError`. */
export async function call<Name extends OperationName>(
  operation: Name,
  request: RequestOf<Name>,
): Promise<ResponseOf<Name>> {
  try {
    return await invoke<ResponseOf<Name>>("call", { operation, request });
  } catch (thrown) {
    throw toCallError(thrown);
  }
}

/** `version` changes with the file's content, so the webview may cache each address for good. */
export function imageUrl(sample: string, version: string, thumbnail = false): string {
  const url = `${convertFileSrc(sample, "image")}?v=${encodeURIComponent(version)}`;
  return thumbnail ? `${url}&thumbnail` : url;
}
