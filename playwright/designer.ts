// The page as a user sees it: things by their names, and gestures with the mouse.

import { readFile } from "node:fs/promises";
import { type Browser, test as base, expect, type Locator, type Page } from "@playwright/test";

export { expect };

/** Paths on disk, or files by name and content. */
type Files = string | string[] | Record<string, string | Buffer>;

/** Matches a name, and not the details that may follow it after a colon. */
function named(name: string): RegExp {
  return new RegExp(`^${name.replace(/[^\w\s]/g, "\\$&")}( ?:( |$)|$)`);
}

export class Designer {
  readonly page: Page;
  readonly canvas: Locator;
  readonly inspector: Locator;
  readonly problems: Locator;
  readonly errors: Locator;
  /** The chain of causes in a rehearsal. */
  readonly why: Locator;
  /** The rows of the file tree. */
  readonly files: Locator;
  readonly differences: Locator;
  /** What the page threw or asked of another origin. */
  readonly faults: string[] = [];

  constructor(page: Page) {
    this.page = page;
    this.canvas = page.getByRole("application", { name: "Canvas" });
    this.inspector = page.getByRole("tabpanel", { name: "Inspector" });
    this.problems = page.locator("[data-rule]");
    this.errors = page.locator("[data-severity=error]");
    this.why = page.getByRole("region", { name: "Why" }).getByRole("listitem");
    this.files = page.getByRole("list", { name: "Files of the project" }).locator(".label");
    this.differences = page.getByRole("list", { name: "Differences" }).getByRole("listitem");
    // File pickers are caught only some time after the first listener is added, and a key can open one sooner.
    page.on("filechooser", () => {});
    page.on("pageerror", (error) => this.faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && this.faults.push(message.text()));
    page.on("request", (request) => /^https?:\/\/(?!localhost)/.test(request.url()) && this.faults.push(request.url()));
  }

  static async inCleanBrowser(browser: Browser, link: string): Promise<Designer> {
    const designer = new Designer(await (await browser.newContext()).newPage());
    await designer.visit(link);
    return designer;
  }

  async visit(address = "./"): Promise<void> {
    await this.page.goto(address);
    await this.settle();
  }

  /** Waits for edits, analysis and saving to finish. */
  async settle(): Promise<void> {
    await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 20))));
    await expect(this.page.locator(".shell")).toHaveAttribute("aria-busy", "false");
    await expect(this.page.getByText("Saving…")).toHaveCount(0);
  }

  node(name: string): Locator {
    return this.page.locator(`[data-node=${JSON.stringify(name)}]`);
  }

  port(node: string, requirement: string): Locator {
    return this.node(node).locator(`[data-requirement="${requirement}"]`);
  }

  /** A line, a badge or a port of the boundary. */
  shape(name: string): Locator {
    return this.canvas.getByRole("img", { name, exact: true });
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name: named(name) });
  }

  field(name: string): Locator {
    return this.inspector.getByLabel(named(name)).and(this.page.locator(":not([role=group])"));
  }

  async nodeNames(): Promise<(string | null)[]> {
    return this.page.locator("[data-node]").evaluateAll((nodes) => nodes.map((node) => node.getAttribute("data-node")));
  }

  /** An implementation or a node in the inspector's list of candidates. */
  candidate(name: string): Locator {
    return this.inspector.getByRole("listitem", { name, exact: true });
  }

  async push(button: string): Promise<void> {
    await this.button(button).click();
    await this.settle();
  }

  async rehearse(scenario: string): Promise<void> {
    await this.page.getByLabel("What to rehearse").selectOption({ label: scenario });
    await this.settle();
  }

  async mark(node: string, mark: string): Promise<void> {
    await this.select(node);
    await this.page.getByRole("main").getByRole("button", { name: mark, exact: true }).click();
    await this.settle();
  }

  async enter(node: string): Promise<void> {
    await this.node(node).dblclick();
    await this.settle();
  }

  async menu(button: string, item: string): Promise<void> {
    await this.button(button).click();
    await this.page.getByRole("menuitem", { name: item }).click();
    await this.settle();
  }

  async tab(name: string): Promise<void> {
    await this.page.getByRole("tab", { name }).click();
    await this.settle();
  }

  /** Answers the file picker that an action opens. */
  async pick(action: () => Promise<void>, files: Files): Promise<void> {
    const chooser = this.page.waitForEvent("filechooser");
    await action();
    const asFile = ([name, text]: [string, string | Buffer]) => ({
      name,
      mimeType: "text/yaml",
      buffer: Buffer.from(text),
    });
    await (await chooser).setFiles(
      typeof files === "string" || Array.isArray(files) ? files : Object.entries(files).map(asFile),
    );
    await this.settle();
  }

  async open(files: Files): Promise<void> {
    await this.pick(() => this.menu("Open", "Open files"), files);
  }

  /** What an action downloads. */
  async download(action: () => Promise<void> = () => this.page.keyboard.press("Control+s")): Promise<Buffer> {
    const download = this.page.waitForEvent("download");
    await action();
    return readFile(await (await download).path());
  }

  async exported(item: string): Promise<Buffer> {
    return this.download(() => this.menu("Export", item));
  }

  /** Answers the question of a dialog. */
  async answer(text: string): Promise<void> {
    await this.page.getByRole("dialog").getByRole("textbox").fill(text);
    await this.press("Enter");
  }

  /** Types at the end of the open file. */
  async append(text: string): Promise<void> {
    await this.tab("YAML");
    await this.page.getByRole("textbox", { name: "YAML" }).press("Control+End");
    await this.page.keyboard.insertText(text);
  }

  async yaml(): Promise<string> {
    return (await this.download()).toString();
  }

  async link(): Promise<string> {
    await this.button("Share").click();
    const link = await this.page.getByRole("textbox", { name: "Link" }).inputValue();
    await this.page.keyboard.press("Escape");
    return link;
  }

  async press(key: string): Promise<void> {
    await this.page.keyboard.press(key);
    await this.settle();
  }

  async select(node: string): Promise<void> {
    await this.node(node).click();
    await this.settle();
  }

  async fill(name: string, text: string): Promise<void> {
    await this.field(name).fill(text);
    await this.press("Enter");
  }

  async choose(name: string, label: string): Promise<void> {
    await this.field(name).last().selectOption({ label });
    await this.settle();
  }

  async option(name: string): Promise<void> {
    await this.page
      .getByRole("listbox")
      .getByRole("option", { name: named(name) })
      .click();
    await this.settle();
  }

  async unfold(group: string): Promise<void> {
    await this.inspector
      .getByRole("group", { name: group, exact: true })
      .getByRole("button", { expanded: false })
      .first()
      .click();
  }

  /** Adds a named entry to a section of the form. */
  async add(section: string, name: string): Promise<void> {
    await this.push(`Add to ${section}`);
    await this.page.keyboard.type(name);
    await this.press("Enter");
  }

  async defineType(kind: string, name: string): Promise<void> {
    await this.button("New type…").last().click();
    await this.option(kind);
    await this.answer(name);
  }

  /** A row of the tree of types. */
  type(name: string): Locator {
    return this.page.getByRole("main", { name: "Tree of types" }).getByRole("button", { name: named(name) });
  }

  async rename(old: string, name: string): Promise<void> {
    await this.select(old);
    await this.press("F2");
    await this.page.keyboard.type(name);
    await this.press("Enter");
  }

  async centre(thing: Locator | Point): Promise<Point> {
    if ("x" in thing) return thing;
    const box = await thing.boundingBox();
    if (!box) throw new Error(`${thing} is not showing`);
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }

  /** A point halfway along a line. */
  async on(line: string): Promise<Point> {
    return this.shape(line)
      .locator("path")
      .first()
      .evaluate((path: SVGPathElement) => {
        const { x, y } = path
          .getPointAtLength(path.getTotalLength() / 2)
          .matrixTransform(path.getScreenCTM() ?? undefined);
        return { x, y };
      });
  }

  async click(point: Point): Promise<void> {
    await this.page.mouse.click(point.x, point.y);
    await this.settle();
  }

  /** Points at a card, so that it shows its optional ports, and gives one of them. */
  async optionalPort(node: string, requirement: string): Promise<Locator> {
    await this.node(node).locator(".title").hover();
    return this.port(node, requirement);
  }

  /** Runs a command through Ctrl+K. */
  async command(name: string): Promise<void> {
    await this.press("Control+k");
    await this.page.keyboard.type(name);
    await this.option(name);
  }

  /** `held` runs before the button is released. */
  async drag(from: Locator | Point, to: Locator | Point, held?: () => Promise<void>): Promise<void> {
    const [start, end] = [await this.centre(from), await this.centre(to)];
    await this.page.mouse.move(start.x, start.y);
    await this.page.mouse.down();
    await this.page.mouse.move(end.x, end.y, { steps: 6 });
    await held?.();
    await this.page.mouse.up();
    await this.settle();
    await this.settle();
  }

  /** Where each node is on the canvas, whatever part of it is in view. */
  async layout(): Promise<Record<string, string>> {
    const places = (nodes: Element[]) =>
      nodes.map((node) => [node.getAttribute("data-node"), node.getAttribute("transform")]);
    return Object.fromEntries(await this.page.locator("[data-node]").evaluateAll(places));
  }
}

export interface Point {
  x: number;
  y: number;
}

export const test = base.extend<{ tela: Designer }>({
  tela: async ({ page, browser }, use) => {
    const designer = new Designer(page);
    await designer.visit();
    await use(designer);
    const cleanBrowsers = browser.contexts().filter((context) => context !== page.context());
    await Promise.all(cleanBrowsers.map((context) => context.close()));
    expect(designer.faults).toEqual([]);
  },
});
