// The documented limits of Safari and Firefox, each imposed on Chromium.

import { randomBytes } from "node:crypto";
import { Designer, expect, test } from "./designer";

const SERVICE = `tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm: { type: Compute }
`;

test("nodes are copied although the clipboard may be written only while a key is handled", async ({ tela, page }) => {
  await tela.open({ "main.yaml": SERVICE });
  await tela.select("vm");
  await page.evaluate(() => {
    const write = navigator.clipboard.write.bind(navigator.clipboard);
    const refuse = () => Promise.reject(new DOMException("no gesture", "NotAllowedError"));
    const isInGesture = () => ["keydown", "copy", "click"].includes(window.event?.type ?? "");
    navigator.clipboard.write = (items) => (isInGesture() ? write(items) : refuse());
    navigator.clipboard.writeText = refuse;
  });
  await tela.press("Control+c");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain("vm: { type: Compute }");
});

test("a binary file is kept although the database takes no Blob", async ({ browser, baseURL }) => {
  const context = await browser.newContext();
  await context.addInitScript(() => {
    const put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (value, key) {
      if ([value].flat().some((part) => part instanceof Blob)) throw new DOMException("no blobs", "DataCloneError");
      return put.call(this, value, key);
    };
  });
  const tela = new Designer(await context.newPage());
  await tela.visit(baseURL);
  const disk = Buffer.concat([Buffer.from([0, 255]), randomBytes(2000)]);
  await tela.open({ "main.yaml": SERVICE, "disk.img": disk });
  await tela.visit(baseURL);
  const archive = await tela.exported("Download all files");
  expect(archive.includes(disk)).toBe(true);
  await context.close();
});

test("a link that Firefox could not open is not offered as one that works", async ({ tela, page }) => {
  const noise = randomBytes(900_000)
    .toString("hex")
    .replace(/.{100}/g, "# $&\n");
  await tela.open({ "main.yaml": SERVICE + noise });
  await tela.push("Share");
  await expect(page.getByRole("dialog")).toContainText("limit of 1 MB that Firefox has");
});

test("a PNG of a large design stays within the area of a canvas on iOS", async ({ tela }) => {
  const nodes = Array.from({ length: 600 }, (_, index) => `    vm${index}: { type: Compute }\n`);
  await tela.open({ "main.yaml": SERVICE + nodes.join("") });
  const png = await tela.exported("Picture as PNG");
  const area = png.readUInt32BE(16) * png.readUInt32BE(20);
  expect(area).toBeLessThanOrEqual(4096 * 4096);
  expect(area).toBeGreaterThan(4000 * 4000);
});
