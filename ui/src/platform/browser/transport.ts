// How the UI reaches core from a browser: by HTTP, with a cookie.

import type { Message } from "../message";
import { fromTab, noteFailure, untilSilence, whenConnected } from "./connection";

const TOO_MANY = 429;
const NOT_SIGNED_IN = 401;
/** What a proxy answers when the server behind it is down. */
const GATEWAY_ERRORS = [502, 503, 504];
const RETRY_MS = 1000;

/** In the shape of core's errors. */
const UNREACHABLE = {
  code: "storage",
  message: {
    en: "The server cannot be reached, so this is not saved.",
    zh: "无法连接服务器，因此尚未保存。",
  },
};

/** The status and the body. Null if the server was not reached, or its answer was cut off. */
async function post({ operation, request, ticket }: Message): Promise<[number, string] | null> {
  const address = `/api/${operation}?${fromTab()}${ticket === undefined ? "" : `&ticket=${ticket}`}`;
  const headers = { "Content-Type": "application/json" };
  try {
    const body = JSON.stringify(request);
    const response = await fetch(address, {
      method: "POST",
      headers,
      body,
      signal: untilSilence(),
    });
    return GATEWAY_ERRORS.includes(response.status)
      ? null
      : [response.status, await response.text()];
  } catch {
    return null;
  }
}

/**
 * Sends one request to core. Rejects with whatever core answered. A read waits for the server to
 * come back, so that the screen stays as it is. A write fails, since it may have been stored.
 */
export async function sendToCore<Response>(message: Message): Promise<Response> {
  for (;;) {
    const [status, body] = (await post(message)) ?? [null, JSON.stringify(UNREACHABLE)];
    const isCutOff = status === null || status === NOT_SIGNED_IN;
    if (isCutOff) noteFailure(status === null ? "lost" : "signed_out");
    if (status === TOO_MANY) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    else if (isCutOff && message.isRead) await whenConnected();
    else if (status === 200) return JSON.parse(body) as Response;
    // A proxy may refuse with a page of its own.
    else throw body.startsWith("{") ? JSON.parse(body) : new Error(`HTTP ${status}`);
  }
}

/** The address at which core serves a sample's image. */
export function imageAddress(sample: string): string {
  return `/image/${encodeURIComponent(sample)}`;
}

/** Downloads an export or a report that was just written. */
export function download(path: string): void {
  const link = document.createElement("a");
  link.href = `/download?path=${encodeURIComponent(path)}`;
  link.download = "";
  link.click();
}
