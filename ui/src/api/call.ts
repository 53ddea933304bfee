import { imageAddress, sendToCore } from "../platform";
import { OPERATIONS } from "./bindings";
import type { ErrorCode, Localised, Operations, Error as Rejection } from "./bindings";

export type OperationName = keyof Operations;
type NameOfKind<Kind> = {
  [Name in OperationName]: (typeof OPERATIONS)[Name]["kind"] extends Kind ? Name : never;
}[OperationName];
/** The operations that `call` and `useOperation` take. */
export type ReadName = NameOfKind<"read">;
/** The operations that only `write` takes. */
export type WriteName = NameOfKind<"write" | "job">;
export type RequestOf<Name extends OperationName> = Operations[Name]["request"];
export type ResponseOf<Name extends OperationName> = Operations[Name]["response"];

/** A failed operation. `code` is null when the error did not come from core. */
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

/** Runs an operation of any kind. Outside this folder, use `call` or `write`. */
export async function send<Name extends OperationName>(
  operation: Name,
  request: RequestOf<Name>,
  ticket?: number,
): Promise<ResponseOf<Name>> {
  try {
    const isRead = OPERATIONS[operation].kind === "read";
    return await sendToCore<ResponseOf<Name>>({ operation, request, ticket, isRead });
  } catch (thrown) {
    throw toCallError(thrown);
  }
}

/** Runs an operation that changes nothing. Rejects with a `CallError`. */
export function call<Name extends ReadName>(
  operation: Name,
  request: RequestOf<Name>,
): Promise<ResponseOf<Name>> {
  return send(operation, request);
}

let lastTicket = 0;

/** Like `call`, but core stops working on it when `signal` is aborted. */
export function callCancellable<Name extends ReadName>(
  operation: Name,
  request: RequestOf<Name>,
  signal: AbortSignal,
): Promise<ResponseOf<Name>> {
  const ticket = ++lastTicket;
  signal.addEventListener("abort", () => void send("abandon", { ticket }).catch(() => undefined));
  return send(operation, request, ticket);
}

/** `version` changes with the file's content, so the webview may cache each address for good. */
export function imageUrl(sample: string, version: string, thumbnail = false): string {
  const url = `${imageAddress(sample)}?v=${encodeURIComponent(version)}`;
  return thumbnail ? `${url}&thumbnail` : url;
}

/** The address of the part of an image within four corners, drawn upright at a size in pixels. */
export function cropUrl(sample: string, version: string, corners: number[][], size: number[]) {
  const numbers = [...corners.flat().map((at) => at.toFixed(1)), ...size.map(Math.round)];
  return `${imageUrl(sample, version)}&crop=${numbers.join()}`;
}
