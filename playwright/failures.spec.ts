// Parts of Tela that do not load, crash or hang. The page's clock is the tests', so none of them waits for a limit.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, type Page, type Route, test } from "@playwright/test";
import { Designer } from "./designer";

// A service worker would answer from its cache in place of the routes.
test.use({ serviceWorkers: "block" });

// Each test starts with the whole worker. loading.spec.ts has those of the reduced one.
test.beforeEach(({ context }) => context.route("**/worker_reduced.wasm", (route) => route.fulfill({ status: 404 })));

const WORKER_FILES = ["worker-loader.js", "worker.js", "worker_bg.wasm"];

const bar = (page: Page) => page.locator(".worker-bar");
const verdict = (page: Page) => page.getByRole("region", { name: "Problems" }).locator(".summary");
const yamlBox = (page: Page) => page.getByRole("textbox", { name: "YAML" });

/** Handles the requests for a file of the site until the returned function is called. */
async function intercept(page: Page, file: string, handle: (route: Route) => unknown): Promise<() => void> {
  let isOn = true;
  await page.context().route(
    (url) => url.pathname.endsWith(`/${file}`),
    (route) => (isOn ? handle(route) : route.continue()),
  );
  return () => {
    isOn = false;
  };
}

const abort = (page: Page, file: string) => intercept(page, file, (route) => route.abort());
const stall = (page: Page, file: string) => intercept(page, file, () => {});

/** Lets the page's time pass until something shows. */
async function runUntil(page: Page, text: string): Promise<void> {
  await expect(async () => {
    await page.clock.runFor(4000);
    await expect(bar(page)).toContainText(text, { timeout: 50 });
  }).toPass({ intervals: [50], timeout: 30_000 });
}

async function opened(page: Page): Promise<Designer> {
  await page.clock.install();
  const tela = new Designer(page);
  await tela.visit();
  await expect(verdict(page)).toHaveText("No problems");
  return tela;
}

/** Has every worker that starts from now on run a script in place of posting an answer. */
async function breakWorkers(page: Page, script: string): Promise<() => void> {
  const patch = `{ const post = postMessage.bind(self);
    self.postMessage = (message) => { if (typeof message === "string") post(message); else { ${script} } }; }`;
  const restore = await intercept(page, "worker-loader.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: patch + (await response.text()) });
  });
  await page.workers()[0]?.evaluate(patch);
  return restore;
}

async function expectNoVerdict(page: Page): Promise<void> {
  await expect(page.getByText(/No problems|No differences|Fix the YAML|No nodes yet|no node types/)).toHaveCount(0);
}

async function expectTextInReach(tela: Designer): Promise<void> {
  const { page } = tela;
  await bar(page).getByRole("button", { name: "Show in YAML" }).click();
  await yamlBox(page).press("Control+End");
  await page.keyboard.insertText("# Still here\n");
  const text = await tela.download(() => bar(page).getByRole("button", { name: "Download this file" }).click());
  expect(text.toString()).toMatch(/nginx.*# Still here\n$/s);
}

async function expectRecovery(tela: Designer): Promise<void> {
  await expect(verdict(tela.page)).toHaveText("No problems");
  await expect(tela.node("nginx")).toBeVisible();
  await expect(bar(tela.page)).toHaveCount(0);
}

for (const file of WORKER_FILES) {
  test(`without ${file} there is no verdict, the text is in reach, and a button tries again`, async ({ page }) => {
    const [tela, restore] = [new Designer(page), await abort(page, file)];
    await page.clock.install();
    await page.goto("./");
    await runUntil(page, "Part of Tela could not be loaded");
    await expect(verdict(page)).toHaveText("Not checked");
    await expectNoVerdict(page);
    await expectTextInReach(tela);
    // This uses up the attempts that the page makes on its own.
    for (let minute = 0; minute < 10; minute++) await page.clock.runFor(60_000).then(() => page.waitForTimeout(100));
    restore();
    await tela.button("Try again").click();
    await expectRecovery(tela);
    expect(await tela.yaml()).toContain("# Still here");
  });
}

test("a worker that could not be loaded is tried again unasked, and the link that waited for it opens", async ({
  page,
}) => {
  const tela = await opened(page);
  await tela.rename("nginx", "linked");
  const link = await tela.link();
  await tela.menu("New", "Empty TOSCA 2.0 project");
  const restore = await abort(page, "worker_bg.wasm");
  await page.goto("about:blank");
  await page.goto(link);
  await expect(bar(page)).toContainText("The link will open once all has loaded.");
  restore();
  await expect(tela.node("linked")).toBeVisible();
  await expect(bar(page)).toHaveCount(0);
});

test("while the worker loads every pane waits, and a download that has stalled is begun again", async ({ page }) => {
  const [tela, restore] = [new Designer(page), await stall(page, "worker_bg.wasm")];
  await page.clock.install();
  await page.goto("./");
  await expect(verdict(page)).toHaveText("Checking…");
  for (const pane of [page.getByRole("main"), tela.inspector, page.getByRole("tabpanel", { name: "Palette" })]) {
    await expect(pane).toContainText("Reading the file…");
  }
  await expectNoVerdict(page);
  await runUntil(page, "Part of Tela is still loading.");
  await expectTextInReach(tela);
  restore();
  await page.clock.runFor(25_000);
  await expectRecovery(tela);
});

test("a crash that does not come again costs nothing", async ({ page }) => {
  const tela = await opened(page);
  const ended = page.workers()[0]?.waitForEvent("close", { timeout: 0 });
  (await breakWorkers(page, "throw new RangeError('out of memory')"))();
  await tela.rename("nginx", "caddy");
  await expect(tela.node("caddy")).toBeVisible();
  await expect(verdict(page)).toHaveText("No problems");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await ended;
});

test("a crash that comes again takes the verdict away until the analysis works", async ({ page }) => {
  const tela = await opened(page);
  await tela.push("Compare");
  await expect(page.getByText("No differences")).toBeVisible();
  const restore = await breakWorkers(page, "throw new RangeError('out of memory')");
  await tela.append("# One\n");
  await expect(page.getByRole("alert")).toContainText("Tela's analysis crashed (RangeError: out of memory)");
  await expect(verdict(page)).toHaveText("Not checked");
  await expectNoVerdict(page);
  await expectTextInReach(tela);
  await tela.settle();
  await page.getByRole("button", { name: "Export" }).click();
  await page.getByRole("menuitem", { name: "Download as a CSAR" }).click();
  await expect(page.getByText("That was not done, since Tela's analysis crashed")).toBeVisible();
  restore();
  await yamlBox(page).press("#");
  await expectRecovery(tela);
});

test("a worker that hangs is ended and replaced, and the edit that it hung on is made", async ({ page }) => {
  const tela = await opened(page);
  await tela.select("balancer");
  const ended = page.workers()[0]?.waitForEvent("close", { timeout: 0 });
  (await breakWorkers(page, "for (;;);"))();
  await page.keyboard.press("Control+d");
  await runUntil(page, "Tela's analysis is taking long.");
  await page.clock.runFor(6000);
  await ended;
  await expect(tela.node("balancer_2")).toBeVisible();
  await expectRecovery(tela);
});

test("a hang that comes again is told, and is not waited for twice on the same text", async ({ page }) => {
  const tela = await opened(page);
  const restore = await breakWorkers(page, "");
  await tela.append("# One\n");
  await page.clock.runFor(2000);
  await expect(verdict(page)).toHaveText("Checking…");
  await runUntil(page, "Tela's analysis did not finish");
  await tela.settle();
  await expect(verdict(page)).toHaveText("Not checked");
  restore();
  await tela.button("Try again").click();
  await expectRecovery(tela);
});

test("another file shows nothing of the one before while it waits, and the wait can be stopped", async ({ page }) => {
  const tela = await opened(page);
  await tela.append("broken: [");
  await expect(tela.errors).toHaveCount(1);
  await tela.tab("Inspector");
  const restore = await breakWorkers(page, "");
  await tela.button("New").click();
  await page.getByRole("menuitem", { name: "Empty TOSCA 2.0 project" }).click();
  await expect(verdict(page)).toHaveText("Checking…");
  await expect(tela.problems).toHaveCount(0);
  await expectNoVerdict(page);
  await runUntil(page, "Tela's analysis is taking long.");
  await tela.push("Stop waiting");
  await expect(verdict(page)).toHaveText("Not checked");
  await expectNoVerdict(page);
  restore();
  await tela.push("Try again");
  await expect(page.getByText("No nodes yet")).toBeVisible();
});

test("a large project may take longer than a small one could", async ({ page }) => {
  const tela = await opened(page);
  const nodes = execFileSync("python3", [join(import.meta.dirname, "bench/generate.py"), "100"]);
  await tela.open({ "large.yaml": `${"# A remark that makes the file large.\n".repeat(30_000)}${nodes}` });
  const [worker] = page.workers();
  const release = await worker?.evaluateHandle(() => {
    const [post, answers] = [self.postMessage.bind(self), [] as unknown[]];
    self.postMessage = (answer: unknown) => void answers.push(answer);
    return () => {
      self.postMessage = post;
      for (const answer of answers) post(answer);
    };
  });
  await tela.append("unknown: keyname\n");
  await runUntil(page, "Tela's analysis is taking long.");
  await page.clock.runFor(20_000);
  await release?.evaluate((release) => release());
  await expect(verdict(page)).toHaveText("1 error");
  expect(page.workers()).toEqual([worker]);
});

for (const [fault, fail, message] of [
  ["fails", abort, "The full editor could not be loaded"],
  ["stalls", stall, "The full editor is still loading"],
] as const) {
  test(`if editor.js ${fault}, a plain text box stands in until it comes`, async ({ page }) => {
    const [tela, restore] = [new Designer(page), await fail(page, "editor.js")];
    await page.goto("./", { waitUntil: "commit" });
    await tela.rename("nginx", "caddy");
    await tela.append("# Plain\n");
    await expect(page.getByText(message)).toBeVisible();
    await expect(yamlBox(page)).toHaveValue(/caddy.*# Plain\n$/s);
    expect(await tela.yaml()).toMatch(/caddy.*# Plain\n$/s);
    await tela.press("Control+z");
    await expect(yamlBox(page)).not.toHaveValue(/# Plain/);
    await page.keyboard.insertText("# Before");
    restore();
    if (fault === "stalls") await tela.button("Try again").click();
    await expect(page.locator(".cm-content")).toBeFocused({ timeout: 40_000 });
    await page.keyboard.insertText(" and after\n");
    expect(await tela.yaml()).toMatch(/caddy.*\n# Before and after\n$/s);
  });
}

for (const [file, fail, title] of [
  ["tela-app.js", abort, "Tela could not be loaded"],
  ["tela-app_bg.wasm", abort, "Tela could not be loaded"],
  ["editor-loader.js", abort, "Tela could not be loaded"],
  ["tela-app_bg.wasm", stall, "Tela is taking long to load"],
] as const) {
  test(`"${title}" for want of ${file}, but the stored files can be downloaded`, async ({ page }) => {
    const tela = await opened(page);
    await tela.rename("nginx", "precious");
    const [yaml, restore] = [await tela.yaml(), await fail(page, file)];
    await page.reload();
    await expect(async () => {
      await page.clock.runFor(11_000);
      await expect(page.getByRole("heading", { name: title })).toBeVisible({ timeout: 50 });
    }).toPass();
    expect((await tela.download(() => page.getByRole("link").first().click())).toString()).toBe(yaml);
    // The file comes only with the reload, so that no attempt of the page's own gets there before the button.
    page.once("framenavigated", restore);
    await tela.button("Try again").click();
    await expect(tela.node("precious")).toBeVisible();
  });
}

test("a page that failed to load on the first visit comes unasked, and can store projects", async ({ page }) => {
  const [tela, restore] = [new Designer(page), await abort(page, "tela-app.js")];
  await page.goto("./");
  await expect(page.getByRole("alert")).toContainText("Tela could not be loaded");
  restore();
  await tela.rename("nginx", "kept");
  await expect(page.getByText(/could not be loaded|Loading Tela/)).toHaveCount(0);
  await tela.visit();
  await expect(tela.node("kept")).toBeVisible();
});

test("with no script at all, the page says what to do", async ({ page }) => {
  await abort(page, "start.js");
  await page.goto("./");
  await expect(page.getByText("Loading Tela… If nothing happens, reload the page.")).toBeVisible();
});
