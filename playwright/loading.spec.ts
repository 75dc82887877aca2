// A first visit fetches only what its picture needs, and the rest when the page is idle or asks for it.

import { expect, test } from "@playwright/test";
import { Designer } from "./designer";
import { firstVisitSizes, total } from "./first-visit";

const MAX_FIRST_VISIT_BYTES = 1_200_000;

// A service worker would answer from its cache in place of the routes.
test.use({ serviceWorkers: "block" });

test("a first visit is drawn and checked within the limit on its download", async ({ browser, baseURL }) => {
  const sizes = await firstVisitSizes(browser, baseURL ?? "");
  expect(Object.keys(sizes)).toEqual(expect.arrayContaining(["tela-app_bg.wasm", "worker_reduced.wasm"]));
  expect(total(sizes), JSON.stringify(sizes)).toBeLessThanOrEqual(MAX_FIRST_VISIT_BYTES);
});

test("the editor and the whole worker come unasked once the page is idle", async ({ page }) => {
  const fetched = ["editor.js", "worker_bg.wasm"].map((file) =>
    page.context().waitForEvent("response", (response) => response.url().endsWith(`/${file}`)),
  );
  await new Designer(page).visit();
  for (const response of await Promise.all(fetched)) expect(response.ok()).toBe(true);
});

test("an edit that is made before the whole worker has come waits for it", async ({ page }) => {
  const { promise: released, resolve: release } = Promise.withResolvers<void>();
  await page.context().route("**/worker_bg.wasm", (route) => released.then(() => route.continue()));
  const tela = new Designer(page);
  await tela.visit();
  await tela.node("balancer").click();
  await page.keyboard.press("Control+d");
  await expect(page.locator(".shell")).toHaveAttribute("aria-busy", "true");
  release();
  await expect(tela.node("balancer_2")).toBeVisible();
  expect(page.workers()).toHaveLength(1);
  expect(tela.faults).toEqual([]);
});

test("if only the whole worker is missing, an edit says so, and can be repeated when it is there", async ({ page }) => {
  await page.context().route("**/worker_bg.wasm", (route) => route.abort());
  const tela = new Designer(page);
  await tela.visit();
  await expect(tela.node("nginx")).toBeVisible();
  await tela.append("unknown: keyname\n");
  await expect(page.locator(".worker-bar")).toContainText("Part of Tela could not be loaded");
  await expect(page.getByText("No problems")).toHaveCount(0);
  await page.context().unroute("**/worker_bg.wasm");
  await expect(tela.errors).toHaveCount(1, { timeout: 40_000 });
});

test("without the reduced worker, a first visit takes the whole one", async ({ page }) => {
  await page.context().route("**/worker_reduced.wasm", (route) => route.abort());
  const tela = new Designer(page);
  await tela.visit();
  await expect(tela.node("nginx")).toBeVisible();
});

test("in a browser that forbids channels, each part is loaded when it is needed", async ({ page }) => {
  await page.addInitScript(
    "BroadcastChannel = class { constructor() { throw new DOMException('', 'SecurityError'); } }",
  );
  const tela = new Designer(page);
  await tela.visit();
  await tela.append("unknown: keyname\n");
  await expect(tela.errors).toHaveCount(1);
  await expect(page.locator(".cm-content")).toBeVisible();
  expect(tela.faults).toEqual([]);
});
