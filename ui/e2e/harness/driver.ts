import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import type { AddressInfo } from "node:net";
import { vi } from "vitest";
import { PATIENCE_MS } from "./patience";

const LOOPBACK = "127.0.0.1";

/** Retries until `attempt` stops throwing. The limit is only there to end a test that has failed. */
export function eventually<Result>(attempt: () => Promise<Result>): Promise<Result> {
  return vi.waitFor(attempt, { timeout: PATIENCE_MS, interval: 50 });
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, LOOPBACK);
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

async function request<Value>(method: string, url: string, body?: object): Promise<Value> {
  const response = await fetch(url, { method, body: body && JSON.stringify(body) });
  const { value } = (await response.json()) as { value: Value };
  if (!response.ok) throw new Error(`${method} ${url}: ${JSON.stringify(value)}`);
  return value;
}

export interface Session {
  send<Value>(method: string, path: string, body?: object): Promise<Value>;
  end(): Promise<void>;
}

/** Starts WebKitWebDriver, and through it the program. */
export async function startSession(
  binary: string,
  args: string[],
  env: NodeJS.ProcessEnv,
): Promise<Session> {
  const port = await freePort();
  const driver = spawn("WebKitWebDriver", [`--host=${LOOPBACK}`, `--port=${port}`], {
    env: { ...env, TAURI_WEBVIEW_AUTOMATION: "true" },
    // A process group of its own, so that the app and WebKit's helpers end with it.
    detached: true,
    stdio: "ignore",
  });
  await once(driver, "spawn");
  const exited = once(driver, "exit");
  const stop = async () => {
    if (driver.pid && driver.exitCode === null && !driver.signalCode) process.kill(-driver.pid);
    await exited;
  };

  const origin = `http://${LOOPBACK}:${port}`;
  try {
    await eventually(() => request("GET", `${origin}/status`));
    const { sessionId } = await request<{ sessionId: string }>("POST", `${origin}/session`, {
      capabilities: { alwaysMatch: { "webkitgtk:browserOptions": { binary, args } } },
    });
    return {
      send: (method, path, body) => request(method, `${origin}/session/${sessionId}${path}`, body),
      end: stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}
