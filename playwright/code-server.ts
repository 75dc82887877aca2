// VS Code in the browser, with the extension from the package, on a folder outside the checkout.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test as base, expect, type FrameLocator, type Locator, type Page } from "@playwright/test";

const COMMAND = process.env.TELA_CODE_SERVER ?? "code-server";

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "files.refactoring.autoSave": false,
  "telemetry.telemetryLevel": "off",
};

export class CodeServer {
  readonly home = mkdtempSync(join(tmpdir(), "tela-vscode-"));
  #process: ChildProcess | undefined;
  address = "";

  async start(packages: string): Promise<void> {
    const archive = join(packages, readdirSync(packages)[0] ?? "");
    execFileSync("tar", ["-xzf", archive, "-C", this.home, "--strip-components=1"]);
    mkdirSync(join(this.home, "data/User"), { recursive: true });
    writeFileSync(join(this.home, "data/User/settings.json"), JSON.stringify(SETTINGS));

    // It works only with the Node.js beside it. An empty gallery keeps it from asking a marketplace about the extension.
    const env = { ...process.env, PATH: `${dirname(COMMAND)}:${process.env.PATH}`, EXTENSIONS_GALLERY: "{}" };
    const folders = { "--config": "config.yaml", "--user-data-dir": "data", "--extensions-dir": "extensions" };
    const own = Object.entries(folders).flatMap(([flag, path]) => [flag, join(this.home, path)]);
    execFileSync(COMMAND, [...own, "--install-extension", join(this.home, "tela.vsix")], { env, timeout: 60_000 });
    const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--disable-proxy"];
    const server = spawn(COMMAND, [...own, ...quiet, "--auth", "none", "--bind-addr", "127.0.0.1:0"], {
      env,
      detached: true,
    });
    this.#process = server;
    this.address = await new Promise((listening, failed) => {
      server.on("exit", () => failed(new Error("code-server has ended")));
      server.stdout.on("data", (line) => {
        const port = /listening on http:\/\/127.0.0.1:(\d+)/.exec(String(line))?.[1];
        if (port) listening(`http://localhost:${port}/`);
      });
    });
  }

  stop(): void {
    // The minus names its group of processes, which has the extension hosts and the language servers.
    if (this.#process?.pid) process.kill(-this.#process.pid, "SIGKILL");
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

export class Workbench {
  readonly page: Page;
  readonly folder: string;
  readonly #address: string;
  /** The text editor on the left. */
  readonly editor: Locator;
  readonly designer: FrameLocator;

  constructor(page: Page, server: CodeServer) {
    this.page = page;
    this.#address = server.address;
    this.folder = mkdtempSync(join(server.home, "project-"));
    this.editor = page.locator(".editor-group-container").first().locator(".monaco-editor[data-uri]").first();
    this.designer = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  /** Writes some files into the folder, and opens the first. */
  async open(files: Record<string, string>): Promise<void> {
    for (const [path, text] of Object.entries(files)) this.write(path, text);
    await this.page.goto(`${this.#address}?${new URLSearchParams({ folder: this.folder })}`);
    await this.page.getByRole("treeitem", { name: Object.keys(files)[0] }).dblclick({ timeout: 60_000 });
    await expect(this.editor).toContainText("tosca_definitions_version", { timeout: 60_000 });
    // The button shows once the extension runs.
    await expect(this.#designerButton()).toBeVisible({ timeout: 60_000 });
    await this.page.keyboard.press("Control+b");
  }

  write(path: string, text: string): void {
    mkdirSync(dirname(join(this.folder, path)), { recursive: true });
    writeFileSync(join(this.folder, path), text);
  }

  read(path: string): string {
    return readFileSync(join(this.folder, path), "utf8");
  }

  #designerButton(): Locator {
    return this.page.getByRole("button", { name: "Open the designer to the side" });
  }

  async openDesigner(): Promise<void> {
    await this.#designerButton().click();
    await expect(this.designer.locator("[data-node]").first()).toBeVisible({ timeout: 60_000 });
    await this.settle();
  }

  async settle(): Promise<void> {
    await expect(this.designer.locator(".shell")).toHaveAttribute("aria-busy", "false");
  }

  node(name: string): Locator {
    return this.designer.locator(`[data-node=${JSON.stringify(name)}]`);
  }

  /** Puts the cursor on a word of the text. */
  async clickWord(word: string): Promise<void> {
    await this.editor.locator(".view-line").getByText(word, { exact: true }).first().click();
  }
}

export const test = base.extend<{ code: Workbench }, { server: CodeServer }>({
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use, { config }) => {
      const server = new CodeServer();
      await server.start(join(config.rootDir, "../target/package"));
      await use(server);
      server.stop();
    },
    { scope: "worker", timeout: 120_000 },
  ],
  code: async ({ page, server }, use) => use(new Workbench(page, server)),
});
