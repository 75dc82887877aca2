// What is typed reaches the item that it was typed into, whatever happens before Enter or before the worker answers.

import type { Page } from "@playwright/test";

import { Designer, expect, test } from "./designer";
import { setHidden } from "./stored";

const SERVICE = `tosca_definitions_version: tosca_2_0
node_types:
  App:
    properties:
      note: { type: string }
      tags: { type: list, entry_schema: string }
service_template:
  node_templates:
    web:
      type: App
      properties: { note: old, tags: [x, y, z] }
    db:
      type: App
      properties: { note: other, tags: [a, a, b] }
`;
const TYPED = SERVICE.replace("old", "typed");

/** Holds back all questions to the worker, until the function that it gives is called. */
async function stallWorker(page: Page): Promise<() => Promise<void>> {
  const release = await page.evaluateHandle(() => {
    const post = Worker.prototype.postMessage;
    const held: (() => void)[] = [];
    Worker.prototype.postMessage = function (message: unknown) {
      held.push(() => this.postMessage(message));
    };
    return () => {
      Worker.prototype.postMessage = post;
      for (const send of held) send();
    };
  });
  return () => release.evaluate((run) => run());
}

async function newTab(page: Page): Promise<Designer> {
  const tab = new Designer(await page.context().newPage());
  await tab.visit();
  await tab.settle();
  return tab;
}

/** Closes a tab as one does who is asked whether to leave, and says yes. */
async function leave(page: Page): Promise<void> {
  page.on("dialog", (dialog) => dialog.accept());
  await Promise.all([page.waitForEvent("close"), page.close({ runBeforeUnload: true })]);
}

test.beforeEach(async ({ tela }) => {
  await tela.open({ "main.yaml": SERVICE });
  await tela.select("web");
});

for (const [node, before, after] of [
  ["web", "[x, y, z]", "[YY, z]"],
  ["db", "[a, a, b]", "[YY, b]"],
] as const) {
  test(`a box stays with its item when the one before it goes from ${before}`, async ({ tela, page }) => {
    await tela.select(node);
    await tela.field("tags 1").fill("");
    await tela.field("tags 2").click();
    await tela.settle();
    await expect(tela.field("tags 1")).toBeFocused();
    await page.keyboard.press("Control+a");
    await page.keyboard.type("YY");
    expect(await tela.yaml()).toBe(SERVICE.replace(before, after));
  });
}

test("edits that wait for the worker follow their items", async ({ tela, page }) => {
  const release = await stallWorker(page);
  await tela.field("tags 1").fill("");
  await tela.field("tags 2").fill("YY");
  await tela.field("tags 3").fill("ZZ");
  await release();
  await tela.settle();
  expect(await tela.yaml()).toBe(SERVICE.replace("[x, y, z]", "[YY, ZZ]"));
});

test("typing goes on undisturbed while the last value is on its way", async ({ tela, page }) => {
  const release = await stallWorker(page);
  await tela.field("note").fill("ty");
  await page.keyboard.type("\nped");
  await release();
  await tela.settle();
  expect(await tela.yaml()).toBe(TYPED);
});

test("a double click on Remove removes one item, however soon the form follows", async ({ tela, page }) => {
  const { x, y } = await tela.centre(tela.button("Remove tags 1"));
  await tela.click({ x, y });
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  expect(await tela.yaml()).toBe(SERVICE.replace("[x, y, z]", "[y, z]"));
  await tela.button("Remove tags 1").dblclick();
  expect(await tela.yaml()).toBe(SERVICE.replace("[x, y, z]", "[z]"));
});

test("a value without Enter stays with its node when another is selected", async ({ tela }) => {
  await tela.field("note").fill("typed");
  await tela.select("db");
  await expect(tela.field("note")).toHaveValue("other");
  expect(await tela.yaml()).toBe(TYPED);
});

test("a value stays with its node when the form changes under the box", async ({ tela, page }) => {
  const release = await stallWorker(page);
  await tela.node("db").click();
  await tela.field("note").fill("typed");
  await release();
  await tela.settle();
  await expect(tela.field("note")).toHaveValue("other");
  expect(await tela.yaml()).toBe(TYPED);
});

test("a value without Enter is in the link", async ({ tela, browser }) => {
  await tela.field("note").fill("typed");
  const guest = await Designer.inCleanBrowser(browser, await tela.link());
  expect(await guest.yaml()).toBe(TYPED);
});

test("a value without Enter stays with its project when another takes its place", async ({ tela, page }) => {
  const other = SERVICE.replace("old", "second");
  await tela.field("note").fill("typed");
  await tela.pick(() => page.keyboard.press("Control+o"), { "second.yaml": other });
  expect(await tela.yaml()).toBe(other);
  await page.getByTitle("Projects").click();
  await tela.push("Open main");
  await expect.poll(() => tela.yaml()).toBe(TYPED);
});

test("a value without Enter survives closing the tab", async ({ tela, page }) => {
  await tela.field("note").fill("typed");
  await stallWorker(page);
  await page.close();
  expect(await (await newTab(page)).yaml()).toBe(TYPED);
});

test("edits on their way to the worker survive leaving, and are made once", async ({ tela, page }) => {
  await stallWorker(page);
  await tela.field("tags 4").fill("w");
  await tela.field("note").fill("typed");
  await leave(page);
  const expected = TYPED.replace("[x, y, z]", "[x, y, z, w]");
  const tab = await newTab(page);
  expect(await tab.yaml()).toBe(expected);
  await tab.visit();
  expect(await tab.yaml()).toBe(expected);
});

test("another tab puts in the value that a closing one leaves", async ({ tela, page }) => {
  const tab = await newTab(page);
  await tela.field("note").fill("typed");
  await stallWorker(page);
  await leave(page);
  await expect.poll(() => tab.yaml()).toBe(TYPED);
});

test("a value for a file that has changed since is offered, and not put in unasked", async ({ tela, page }) => {
  const tab = await newTab(page);
  await tela.field("note").fill("typed");
  await stallWorker(page);
  await setHidden(page, true);
  await tab.select("web");
  await tab.fill("note", "newer");
  await leave(page);
  await expect(tab.page.getByRole("alert")).toContainText("The value typed had not reached main.yaml");
  expect(await tab.yaml()).toBe(SERVICE.replace("old", "newer"));
  await tab.push("Put it in");
  expect(await tab.yaml()).toBe(TYPED);
});
