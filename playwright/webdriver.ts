// Firefox and WebKit as the system has them. Playwright drives only its own builds of those, so WebDriver does it here.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { expect } from "@playwright/test";
import { Builder, By, Key, until, type WebDriver, type WebElement } from "selenium-webdriver";

/** How each browser's driver is started on a port, and what it is asked for. */
export const BROWSERS = {
  Firefox: {
    command: (port: number) => ["geckodriver", "--port", `${port}`, "--websocket-port", "0"],
    capabilities: {
      browserName: "firefox",
      "moz:firefoxOptions": { binary: process.env.FIREFOX, args: ["-headless"] },
    },
  },
  WebKit: {
    // It has no headless mode.
    command: (port: number) => ["xvfb-run", "-a", "-s", "-screen 0 1400x900x24", "WebKitWebDriver", `--port=${port}`],
    capabilities: { browserName: "MiniBrowser" },
  },
};

const PATIENCE = 30_000;

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export class DrivenDesigner {
  private readonly process: ChildProcess;
  readonly driver: WebDriver;

  private constructor(process: ChildProcess, driver: WebDriver) {
    this.process = process;
    this.driver = driver;
  }

  static async start(browser: keyof typeof BROWSERS): Promise<DrivenDesigner> {
    const port = await freePort();
    const [program = "", ...parameters] = BROWSERS[browser].command(port);
    // In a process group of its own, the driver can be ended together with its display and its browser.
    const process = spawn(program, parameters, { stdio: "ignore", detached: true });
    const server = `http://127.0.0.1:${port}`;
    await expect(() => fetch(`${server}/status`)).toPass({ timeout: PATIENCE });
    const driver = await new Builder().usingServer(server).withCapabilities(BROWSERS[browser].capabilities).build();
    await driver.manage().window().setRect({ width: 1366, height: 850 });
    return new DrivenDesigner(process, driver);
  }

  async stop(): Promise<void> {
    await this.driver.quit().finally(() => this.process.pid && process.kill(-this.process.pid));
  }

  async visit(address: string): Promise<void> {
    await this.driver.get("about:blank");
    await this.driver.get(address);
    await this.settle();
  }

  async settle(): Promise<void> {
    await this.driver.executeAsyncScript("requestAnimationFrame(() => setTimeout(arguments[0], 50))");
    await this.find(".shell[aria-busy=false]");
    await expect.poll(() => this.texts(".saving")).not.toContain("Saving…");
  }

  find(selector: string): Promise<WebElement> {
    return this.driver.wait(until.elementLocated(By.css(selector)), PATIENCE);
  }

  texts(selector: string): Promise<string[]> {
    return this.driver.executeScript(
      "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)",
      selector,
    );
  }

  node(name: string): Promise<WebElement> {
    return this.find(`[data-node=${JSON.stringify(name)}] .title`);
  }

  async click(thing: Promise<WebElement>): Promise<void> {
    await this.driver
      .actions({ async: true })
      .move(await this.centre(thing))
      .click()
      .perform();
    await this.settle();
  }

  /** Clicks the button, tab or menu item whose name starts so. */
  async push(name: string): Promise<void> {
    const path = `//button[starts-with(@aria-label, "${name}") or starts-with(normalize-space(), "${name}")]`;
    await (await this.driver.wait(until.elementLocated(By.xpath(path)), PATIENCE)).click();
    await this.settle();
  }

  /** By coordinates, since a drag draws the cards anew. */
  async drag(from: Promise<WebElement>, to: Promise<WebElement>): Promise<void> {
    const [start, end] = [await this.centre(from), await this.centre(to)];
    const actions = this.driver.actions({ async: true });
    await actions
      .move(start)
      .press()
      .move({ ...end, x: end.x + 8 })
      .move(end)
      .release()
      .perform();
    await this.settle();
  }

  private async centre(thing: Promise<WebElement>): Promise<{ x: number; y: number }> {
    const box: DOMRect = await this.driver.executeScript(
      "return arguments[0].getBoundingClientRect().toJSON()",
      await thing,
    );
    return { x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2) };
  }

  async type(...keys: string[]): Promise<void> {
    await this.driver
      .actions({ async: true })
      .sendKeys(...keys)
      .perform();
    await this.settle();
  }

  async withControl(key: string): Promise<void> {
    await this.driver.actions({ async: true }).keyDown(Key.CONTROL).sendKeys(key).keyUp(Key.CONTROL).perform();
    await this.settle();
  }
}
