// A served workspace, and people who visit it in the system's Chromium.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import type { Browser, Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { PATIENCE_MS } from "./patience";
import type { Sandbox } from "./sandbox";

/** The server and the browser end when the test does. An error on any page fails the test. */
export class Served {
  /** The address that signs the owner in. */
  ownersLink = "";
  private process: ReturnType<Sandbox["spawn"]> | null = null;
  private browser: Promise<Browser> | null = null;
  private readonly errors: string[] = [];

  private constructor(
    private readonly sandbox: Sandbox,
    private readonly workspace: string,
  ) {
    onTestFinished(async () => {
      await (await this.browser)?.close();
      await this.kill();
      expect(this.errors).toEqual([]);
    });
  }

  static async start(sandbox: Sandbox, workspace: string): Promise<Served> {
    const served = new Served(sandbox, workspace);
    await served.listen("0");
    return served;
  }

  private async listen(port: string): Promise<void> {
    this.process = this.sandbox.spawn(["serve", this.workspace, "--port", port, "--json"]);
    const [line] = (await once(createInterface(this.process.stdout), "line")) as [string];
    this.ownersLink = (JSON.parse(line) as { url: string }).url;
  }

  /** Ends the server as a crash would. */
  async kill(): Promise<void> {
    if (this.process?.kill("SIGKILL")) await once(this.process, "exit");
    this.process = null;
  }

  restart(): Promise<void> {
    return this.listen(new URL(this.ownersLink).port);
  }

  invite(name: string, role = "reviewer"): string {
    return this.sandbox.json<{ url: string }>("invite", this.workspace, name, "--role", role).url;
  }

  /** Opens a link in a browser profile of its own. */
  async visit(link: string): Promise<Page> {
    const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
    this.browser ??= chromium.launch({ executablePath });
    const profile = await (
      await this.browser
    ).newContext({
      viewport: { width: 1400, height: 900 },
      locale: "en-GB",
    });
    profile.setDefaultTimeout(PATIENCE_MS);
    const page = await profile.newPage();
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) this.errors.push(message.text());
    });
    await page.goto(link);
    await page.waitForSelector("main");
    return page;
  }
}
