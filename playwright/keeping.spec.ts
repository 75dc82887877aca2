// Nothing is lost: to a closed tab, a restored version, full storage, a crash or a missing network.

import { cp, mkdtemp, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import sirv from "sirv";
import { Designer, expect, test } from "./designer";
import { unzip } from "./packages";
import { Store } from "./stored";

test("an edit survives the tab's being closed before it could be written", async ({ tela, page, context }) => {
  const store = await Store.of(context);
  await store.stalled(async () => {
    await tela.append("# The last word\n");
    await expect(page.getByText("Saving…")).toBeVisible();
    await page.close();
  });
  const next = new Designer(await context.newPage());
  await next.visit();
  expect(await next.yaml()).toMatch(/# The last word\n$/);
  await expect(next.page).toHaveTitle("Web shop · Tela");
});

test("what a tab left under the key of format 1 is saved", async ({ tela, page }) => {
  const files = { "main.yaml": { text: "tosca_definitions_version: tosca_2_0\n", mark: null } };
  const design = JSON.stringify({ format: 1, design: { name: "Left", entry: "main.yaml", files, layout: {} } });
  const record = JSON.stringify({ id: "a1", stamp: { saves: 0, writer: "b2" }, design });
  await page.evaluate((record) => localStorage.setItem("tela.unsaved.a1", record), record);
  await tela.visit();
  await page.getByTitle("Projects").click();
  await tela.push("Open Left");
  expect(await tela.yaml()).toBe(files["main.yaml"].text);
});

test("restoring a version names the image that goes, and keeps it in the version before", async ({ tela, page }) => {
  const image = Buffer.from([0, 255]);
  await tela.tab("Files");
  await tela.pick(() => tela.button("Add files…").click(), { "logo.png": image });
  await tela.menu("Open", "Earlier versions");
  await tela.push("Restore version 1");
  await expect(page.getByRole("status")).toContainText("Restored that version, which lacks logo.png.");
  await tela.visit();
  await tela.menu("Open", "Earlier versions");
  await tela.push("Restore version 2");
  expect(unzip(await tela.exported("all files as they are"))["logo.png"]).toEqual(image);
});

test("work with no copy elsewhere is marked, and the browser is asked to keep it", async ({ tela, page }) => {
  await page.addInitScript(() => {
    navigator.storage.persist = async () => {
      sessionStorage.setItem("asked", "yes");
      return false;
    };
  });
  const isAsked = () => page.evaluate(() => sessionStorage.getItem("asked") !== null);
  const mark = tela.button("Saved in this browser only");
  await tela.visit();
  await tela.menu("New", "Empty TOSCA 2.0 project");
  expect([await isAsked(), await mark.count()]).toEqual([false, 0]);

  await tela.append("# Mine\n");
  await expect.poll(isAsked).toBe(true);
  await tela.visit();
  await mark.click();
  await expect(page.getByRole("dialog")).toContainText(/exist only in this browser. A browser may clear them/);
  expect((await tela.download(() => tela.push("Download"))).toString()).toMatch(/# Mine\n$/);
  await expect(mark).toHaveCount(0);
  await tela.visit();
  await expect(page.getByText("Saved in this browser", { exact: true })).toBeVisible();
});

test("saving goes on after the site's data was cleared", async ({ tela, page, context, baseURL }) => {
  const [browser, origin] = [await context.newCDPSession(page), new URL(baseURL ?? "").origin];
  await browser.send("Storage.clearDataForOrigin", { origin, storageTypes: "indexeddb" });
  await tela.rename("nginx", "after");
  await tela.visit();
  await expect(tela.node("after")).toBeVisible();
});

test("an earlier version is compared with and restored, which loses nothing either", async ({ tela, page }) => {
  await tela.rename("nginx", "monday");
  await tela.visit();
  await tela.rename("monday", "tuesday");
  await tela.menu("Open", "Earlier versions");
  await tela.push("Compare with version 1");
  await expect(page.getByRole("listitem", { name: "renamed node tuesday" })).toContainText("nginx → tuesday");
  for (const [version, node] of [
    ["2", "monday"],
    ["3", "tuesday"],
  ]) {
    await tela.menu("Open", "Earlier versions");
    await tela.push(`Restore version ${version}`);
    expect(await tela.yaml()).toContain(`    ${node}:`);
  }
});

test("full storage is said plainly, the work is offered, and saving goes on once there is room", async ({
  page,
  context,
  baseURL,
}) => {
  const [browser, origin] = [await context.newCDPSession(page), new URL(baseURL ?? "").origin];
  await browser.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 500_000 });
  const tela = new Designer(page);
  await tela.visit();
  const noise = Array.from({ length: 150_000 }, (_, index) => `# ${Math.sin(index)}\n`).join("");
  const text = `tosca_definitions_version: tosca_2_0\n${noise}`;
  await tela.open({ "large.yaml": text });
  await expect(page.getByRole("alert")).toContainText("This browser cannot keep your work: its storage is full");
  await expect(page.getByText("Not saved")).toBeVisible();
  expect(
    (
      await tela.download(() => page.getByRole("alert").getByRole("button", { name: "Download it" }).click())
    ).toString(),
  ).toBe(text);

  await browser.send("Storage.overrideQuotaForOrigin", { origin });
  await tela.append("# More\n");
  await expect(page.getByText("Saved in this browser")).toBeVisible();
});

test("with storage forbidden the page works, and projects last as long as the tab", async ({ tela, page }) => {
  await page.addInitScript(() => {
    for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, {
        get: () => {
          throw new DOMException("denied", "SecurityError");
        },
      });
    }
  });
  await tela.visit();
  await expect(page.getByRole("alert")).toContainText("it forbids this page to store anything");
  await tela.rename("nginx", "kept");
  await tela.menu("New", "Empty TOSCA 2.0 project");
  await page.getByTitle("Projects").click();
  await tela.push("Open Web shop");
  expect(
    (
      await tela.download(() => page.getByRole("navigation").getByRole("button", { name: "Download it" }).click())
    ).toString(),
  ).toContain("kept:");
});

test("after a panic the page offers the text, and the next visit is not trapped", async ({ tela, page }) => {
  await tela.rename("nginx", "precious");
  const yaml = await tela.yaml();
  await page.evaluate(() => {
    document.createElementNS = () => {
      throw new Error("broken");
    };
  });
  await tela.button("Share").click();
  await expect(page.getByRole("heading", { name: "Tela has stopped" })).toBeVisible();
  expect((await tela.download(() => page.getByRole("link", { name: "shop.yaml" }).click())).toString()).toBe(yaml);

  await tela.visit();
  await expect(tela.node("nginx")).toBeVisible();
  await tela.push("Open it");
  await expect(tela.node("precious")).toBeVisible();
  expect(tela.faults.splice(0).join()).toContain("panicked");
});

test("the page works with no network, and picks up a new release whole", async ({ page }) => {
  const site = await mkdtemp(join(tmpdir(), "tela-"));
  await cp(join(import.meta.dirname, "../dist"), site, { recursive: true });
  const server = createServer(sirv(site, { dev: true }));
  const listen = (port: number) => new Promise<void>((done) => server.listen(port, "localhost", done));
  const disconnect = () => new Promise((done) => server.close(done).closeAllConnections());
  await listen(0);
  const { port } = server.address() as AddressInfo;
  const tela = new Designer(page);
  const visit = () => tela.visit(`http://localhost:${port}/`);
  const kept = () =>
    page.evaluate(async () => ((await navigator.serviceWorker.ready).installing ? "" : (await caches.keys()).join()));
  const releases = () =>
    page.evaluate(() => [
      ...new Set(performance.getEntriesByType("resource").flatMap(({ name }) => name.match(/release-\w+/) ?? [])),
    ]);
  const old = (await readdir(site)).find((name) => name.startsWith("release-")) ?? "";

  await visit();
  await expect.poll(kept).toContain(old);
  await disconnect();
  await visit();
  await tela.rename("nginx", "offline");
  await expect(tela.node("offline")).toBeVisible();

  await rename(join(site, old), join(site, "release-next"));
  for (const file of ["index.html", "service-worker.js"]) {
    await writeFile(join(site, file), (await readFile(join(site, file), "utf8")).replaceAll(old, "release-next"));
  }
  await listen(port);
  await visit();
  expect(await releases()).toEqual(["release-next"]);
  await page.evaluate(async () => {
    await (await navigator.serviceWorker.ready).update();
  });
  await expect.poll(kept).toContain("release-next");
  await disconnect();
  await expect.poll(() => visit().then(releases)).toEqual(["release-next"]);
  await expect(tela.node("offline")).toBeVisible();
  await rm(site, { recursive: true });
});
