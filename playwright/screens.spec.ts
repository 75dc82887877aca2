// The top bar on phones, tablets and small laptops.

import type { Locator } from "@playwright/test";
import { expect, test } from "./designer";

const isCut = (thing: Locator) =>
  thing.evaluate((element) => [element, ...element.children].some((part) => part.scrollWidth > part.clientWidth + 1));

for (const width of [390, 430, 800, 1024]) {
  test(`at ${width} px every button of the top bar is on the screen, and leads on`, async ({ tela, page }) => {
    await page.setViewportSize({ width, height: 800 });
    await tela.visit();
    for (const button of await page.locator(".toolbar button:visible").all()) {
      await expect(button).toBeInViewport({ ratio: 1 });
    }
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    expect(await tela.link()).toContain("#");
    if (await tela.inspector.isHidden()) await tela.push("Show or hide inspector and YAML");
    await expect(page.getByRole("tab", { name: "Inspector" })).toBeInViewport({ ratio: 1 });
  });
}

test("at 1280 px the breadcrumbs can be read inside an abstract node", async ({ tela, page }) => {
  await tela.menu("New", "Abstract node");
  await tela.enter("search");
  const crumbs = await page.locator(".toolbar nav .file").all();
  expect(await Promise.all(crumbs.map(isCut))).toEqual([false, false]);
});

test.describe(() => {
  test.use({ hasTouch: true, viewport: { width: 390, height: 800 } });

  test("on a phone, a tap on a node shows its form", async ({ tela }) => {
    await expect(tela.inspector).toBeHidden();
    await tela.node("orders").tap();
    await expect(tela.field("Name")).toHaveValue("orders");
  });
});
