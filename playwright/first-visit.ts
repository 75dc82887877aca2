// What a browser with an empty cache fetches until the page is drawn and checked.

import { brotliCompressSync } from "node:zlib";
import { type Browser, expect, type Response } from "@playwright/test";

/** The size of each file after brotli, by its name. */
export async function firstVisitSizes(browser: Browser, address: string): Promise<Record<string, number>> {
  const context = await browser.newContext({ serviceWorkers: "block" });
  // The page never announces that it is idle, so only what the first picture needs is fetched.
  await context.addInitScript(() => {
    BroadcastChannel.prototype.postMessage = () => {};
  });
  const responses: Response[] = [];
  context.on("response", (response) => responses.push(response));
  const page = await context.newPage();
  await page.goto(address);
  await expect(page.locator("[data-node=nginx]")).toBeVisible();
  await expect(page.getByRole("region", { name: "Problems" })).toContainText("No problems");
  await expect(page.getByRole("tabpanel", { name: "Inspector" })).toContainText("Inputs");
  await expect(page.locator(".shell")).toHaveAttribute("aria-busy", "false");

  const sizes: Record<string, number> = {};
  for (const response of responses) {
    const body = await (await context.request.get(response.url())).body();
    sizes[response.url().split("/").at(-1) || "index.html"] = brotliCompressSync(body).length;
  }
  await context.close();
  return sizes;
}

export function total(sizes: Record<string, number>): number {
  return Object.values(sizes).reduce((sum, size) => sum + size);
}
