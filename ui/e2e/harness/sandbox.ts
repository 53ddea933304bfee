import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import { startSession } from "./driver";
import { AppWindow } from "./window";

const REPOSITORY = resolve(import.meta.dirname, "../../..");
const BINARY = resolve(REPOSITORY, process.env.ERRATA ?? "target/debug/errata");

/** A temporary folder with its own settings. It and its windows go when the test ends. */
export class Sandbox {
  private readonly root = mkdtempSync(join(tmpdir(), "errata-window-"));
  private readonly windows: AppWindow[] = [];
  private readonly env = {
    ...process.env,
    XDG_CONFIG_HOME: this.path("config"),
    XDG_DATA_HOME: this.path("data"),
    XDG_CACHE_HOME: this.path("cache"),
    // The web process can still be writing this cache while the sandbox is removed.
    MESA_SHADER_CACHE_DISABLE: "true",
    // A test can put a program of its own there, in place of one of the system's.
    PATH: `${this.path("bin")}:${process.env.PATH}`,
    LANGUAGE: "en",
    LC_ALL: "C.UTF-8",
  };

  constructor() {
    onTestFinished(async () => {
      for (const window of this.windows) await window.quit();
      rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
    });
  }

  path(...parts: string[]): string {
    return join(this.root, ...parts);
  }

  /** Runs the command line and returns what it printed. Throws unless it succeeds. */
  run(args: string[], input?: string): string {
    return execFileSync(BINARY, args, { env: this.env, input, encoding: "utf8", stdio: "pipe" });
  }

  json<Value>(...args: string[]): Value {
    return JSON.parse(this.run([...args, "--json"])) as Value;
  }

  /** Starts a command that goes on running. The caller ends it. */
  spawn(args: string[]) {
    return spawn(BINARY, args, { env: this.env, stdio: ["ignore", "pipe", "inherit"] });
  }

  launch(...args: string[]): Promise<AppWindow> {
    return this.start(BINARY, args);
  }

  /**
   * Like `launch`, and also returns the process's id. In this process a write past the limit on
   * file size fails, as on a full disk.
   */
  async launchProcess(...args: string[]): Promise<{ app: AppWindow; pid: number }> {
    const script = `trap '' XFSZ; echo $$ > "$0"; exec "$@"`;
    const app = await this.start("/bin/sh", ["-c", script, this.path("pid"), BINARY, ...args]);
    return { app, pid: Number(readFileSync(this.path("pid"), "utf8")) };
  }

  private async start(binary: string, args: string[]): Promise<AppWindow> {
    const window = new AppWindow(await startSession(binary, args, this.env));
    this.windows.push(window);
    await window.wait("main");
    return window;
  }
}
