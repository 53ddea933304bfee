import { imageAddress, sendToCore } from "../platform";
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

async function send<Response>(message: Record<string, unknown>): Promise<Response> {
  try {
    return await sendToCore<Response>(message);
  } catch (thrown) {
    throw toCallError(thrown);
  }
}

/** Runs one of core's operations. Rejects with a `CallError`. */
export function call<Name extends OperationName>(
  operation: Name,
  request: RequestOf<Name>,
): Promise<ResponseOf<Name>> {
  return send({ operation, request });
}

let lastTicket = 0;

/** Like `call`, for an operation that changes nothing. Core stops working on it when `signal` says so. */
export function read<Name extends OperationName>(
  operation: Name,
  request: RequestOf<Name>,
  signal: AbortSignal,
): Promise<ResponseOf<Name>> {
  const ticket = ++lastTicket;
  signal.addEventListener("abort", () => void call("abandon", { ticket }).catch(() => undefined));
  return send({ operation, request, ticket });
}

/** `version` changes with the file's content, so the webview may cache each address for good. */
export function imageUrl(sample: string, version: string, thumbnail = false): string {
  const url = `${imageAddress(sample)}?v=${encodeURIComponent(version)}`;
  return thumbnail ? `${url}&thumbnail` : url;
}
