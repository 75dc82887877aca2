// What leaves the browser in a link or a CSAR. The outputs are read by other code than Tela's.

import { createHash } from "node:crypto";
import { inflateSync } from "node:zlib";
import { Designer, expect, test } from "./designer";
import { type Contents, unzip, zip } from "./packages";

const SERVICE = `tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs:
    password: { type: string, default: changeme }
  node_templates:
    vm:
      type: Compute
      artifacts: { image: { type: tosca.artifacts.File, file: disk.img } }
    web:
      type: WebServer
      requirements: [host: vm]
      interfaces: { Standard: { operations: { create: scripts/create.sh } } }
`;
/** Whatever is to stay at home says FAKE. */
const FILES: Contents = {
  "main.yaml": SERVICE,
  "main.layout.yaml": "tela_layout: 1\ninputs: 'password: FAKE-trial'\n",
  "scripts/create.sh": "true\n",
  "disk.img": Buffer.from([0, 255]),
  ".env": "TOKEN=FAKE-env\n",
  ".opera/inputs": "FAKE-opera",
  id_rsa: "FAKE-key",
  "inputs.yaml": "password: FAKE-inputs\n",
};

function payload(link: string): string {
  return inflateSync(Buffer.from(link.match(/design=([\w-]+)/)?.[1] ?? "", "base64url")).toString();
}

function secretsIn(text: string): string[] {
  return [...new Set(text.match(/FAKE-\w+/g))].sort();
}

test("the link, the frame and the file hold other files and trial values only when ticked", async ({ tela, page }) => {
  await tela.open({ "shop.zip": zip(FILES) });
  await tela.push("Share");
  await page.getByText("Embed a read-only view").click();
  const rows = (name: string) => page.getByRole("list", { name }).getByRole("listitem");
  const expectToGo = async (secrets: string[]) => {
    await expect(tela.button("Copy link")).toBeEnabled();
    const file = unzip(await tela.download(() => tela.push("Download all of it as a file")));
    expect(secretsIn(Object.values(file).join())).toEqual(secrets);
    for (const name of ["Link", "HTML to embed"])
      expect(secretsIn(payload(await page.getByRole("textbox", { name }).inputValue()))).toEqual(secrets);
  };
  await expect(rows("In the link")).toHaveText(["main.layout.yaml", "main.yaml", "scripts/create.sh"]);
  await expect(rows("Left out unless ticked")).toHaveText(["Trial values", ".env", ".opera/", "id_rsa", "inputs.yaml"]);
  await expect(rows("Possible secrets")).toHaveText(["main.yaml:4, the value of password"]);
  await expectToGo([]);

  await page.getByRole("checkbox", { name: ".env" }).check();
  await page.getByRole("checkbox", { name: "Trial values" }).check();
  await expect(rows("Possible secrets")).toHaveText([/^.env:1/, /^main.yaml:4/, /^Trial values of main.yaml/]);
  await expectToGo(["FAKE-env", "FAKE-trial"]);

  await page.getByRole("checkbox", { name: ".env" }).uncheck();
  await expectToGo(["FAKE-trial"]);
  await tela.press("Escape");
  expect(secretsIn(payload(await tela.link()))).toEqual([]);
});

test("the recipient is told what was left out, and gets no false problem from it", async ({ tela, browser }) => {
  await tela.open({ "shop.zip": zip(FILES) });
  const colleague = await Designer.inCleanBrowser(browser, await tela.link());
  const { page } = colleague;
  await expect(page.getByRole("status")).toContainText("The sender left out .env, .opera/, disk.img and 2 more.");
  await expect(page.getByText("No problems")).toBeVisible();

  await colleague.visit();
  await colleague.push("5 not sent");
  const unsent = page.getByRole("region", { name: "Left out by the sender" }).getByRole("listitem");
  await expect(unsent).toHaveText([".env", ".opera/", "disk.img", "id_rsa", "inputs.yaml"]);
  await colleague.exported("as a CSAR");
  await expect(page.getByRole("alert")).toContainText("it lacks disk.img");

  await colleague.pick(() => colleague.push("Add files…"), { "inputs.yaml": "password: mine\n" });
  await expect(unsent).toHaveCount(4);
  await colleague.push("Clear this list");
  await expect(colleague.problems).toHaveText([/the file disk.img is missing/]);
});

test("a CSAR opens with its layout, has true checksums, and says that its signature is void", async ({
  tela,
  page,
}) => {
  const digest = (algorithm: string, content: string | Buffer = "") =>
    createHash(algorithm.replace("-", "")).update(content).digest("hex");
  const manifest = (files: Contents) =>
    Object.entries({ "main.yaml": "SHA-512", "disk.img": "SHA-1", "scripts/create.sh": "MD5" })
      .map(([path, name]) => `Source: ${path}\nAlgorithm: ${name}\nHash: ${digest(name, files[path])}\n\n`)
      .join("")
      .concat("-----BEGIN CMS-----\nfake\n-----END CMS-----\n");
  const files = { "main.yaml": SERVICE, "scripts/create.sh": "true\n", "disk.img": Buffer.from([0, 255]) };
  await tela.open({ "shop.zip": zip({ ...files, "main.mf": manifest(files) }) });
  await tela.rename("web", "site");
  await tela.press("Shift+ArrowRight");
  const flat = await tela.layout();
  await tela.push("Nest");
  await tela.select("site");
  const nested = await tela.layout();
  await tela.tab("Files");
  await tela.pick(() => tela.push("Add files…"), { "disk.img": Buffer.from([0, 1, 2]) });

  const csar = await tela.exported("as a CSAR");
  const exported = unzip(csar);
  expect(exported["main.mf"]?.toString()).toBe(manifest(exported));
  expect(manifest(exported)).not.toBe(manifest(files));
  await expect(page.getByRole("alert")).toContainText("the signature in main.mf is void");

  await tela.open({ "again.csar": csar });
  expect(await tela.layout()).toEqual(nested);
  await tela.push("Nest");
  expect(await tela.layout()).toEqual(flat);
});

test("a CSAR has no trial values, and says so", async ({ tela, page }) => {
  await tela.open({ "shop.zip": zip(FILES) });
  expect(secretsIn(Object.values(unzip(await tela.exported("as a CSAR"))).join())).not.toContain("FAKE-trial");
  await expect(page.getByRole("status")).toContainText("The trial values are not in it.");
});
