// Archives and folders: what comes in goes out again, to the byte.

import { createHash, randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { expect, test } from "./designer";
import { type Contents, unzip, zip } from "./packages";

const SERVICE = `tosca_definitions_version: tosca_simple_yaml_1_3\r
imports: [Zubehör/My Types.YAML]\r
topology_template:\r
    node_templates:\r
        vm:  # für alle\r
            type: Machine\r
            artifacts: { image: { type: tosca.artifacts.File, file: ../Files/disk.img } }\r
`;
const TYPES =
  "%YAML 1.1\n---\ntosca_definitions_version: tosca_simple_yaml_1_3\nnode_types: { Machine: { derived_from: Compute } }\n...\n";
const manifest = (service: string) =>
  `Source: Definitions/main.yaml\nAlgorithm: SHA-256\nHash: ${createHash("sha256").update(service).digest("hex")}\n`;
const PACKAGE: Contents = {
  "TOSCA-Metadata/TOSCA.meta":
    "TOSCA-Meta-File-Version: 1.0\r\nCSAR-Version: 1.1\r\nEntry-Definitions: Definitions/main.yaml\r\n",
  "Definitions/main.yaml": SERVICE,
  "Definitions/Zubehör/My Types.YAML": Buffer.from(`\ufeff${TYPES}`, "utf16le"),
  "Files/disk.img": Buffer.from([0, 255, 254, 13, 10]),
  "main.mf": manifest(SERVICE),
};
const sha512 = (content: string | Buffer) => createHash("sha512").update(content).digest("hex");
const asBytes = (files: Contents) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)]));

test("an archive of the enclosing folder comes out as it went in, also after a reload", async ({ tela, page }) => {
  await tela.open({
    "Shop.CSAR": zip(Object.fromEntries(Object.entries(PACKAGE).map(([path, content]) => [`shop/${path}`, content]))),
  });
  await expect(tela.node("vm")).toBeVisible();
  await expect(tela.problems).toHaveCount(0);
  await tela.visit();
  expect(unzip(await tela.exported("as a CSAR"))).toEqual(asBytes(PACKAGE));
  await expect(page.getByRole("alert")).toHaveCount(0);

  await tela.rename("vm", "host");
  const edited = SERVICE.replace("vm:", "host:");
  expect(unzip(await tela.exported("all files as they are"))).toEqual(
    asBytes({ ...PACKAGE, "Definitions/main.yaml": edited, "main.mf": manifest(edited) }),
  );
  await expect(page.getByRole("status")).toContainText("in main.mf were renewed for Definitions/main.yaml");
});

test("a binary of many megabytes passes through in pieces, and keeps its bytes and its checksum", async ({ tela }) => {
  const image = randomBytes(9_000_001);
  const checksum = (hash: string) => `Source: Files/disk.img\nAlgorithm: SHA-512\nHash: ${hash}\n`;
  const files = { ...PACKAGE, "Files/disk.img": image, "Files/second.img": randomBytes(5_000_000) };
  await tela.open({ "large.csar": zip({ ...files, "main.mf": checksum("0") }) });
  await tela.visit();
  const digests = (files: Contents) =>
    Object.fromEntries(Object.entries(files).map(([path, content]) => [path, sha512(content)]));
  expect(digests(unzip(await tela.exported("as a CSAR")))).toEqual(
    digests({ ...files, "main.mf": checksum(sha512(image)) }),
  );
});

test("a large file that is picked by itself is kept as it was then", async ({ tela }, testInfo) => {
  const [image, path] = [randomBytes(3_000_000), testInfo.outputPath("disk.img")];
  await writeFile(path, image);
  await writeFile(testInfo.outputPath("main.yaml"), "tosca_definitions_version: tosca_2_0\n");
  await tela.open([path, testInfo.outputPath("main.yaml")]);
  await writeFile(path, "changed on disk");
  const exported = unzip(await tela.exported("all files as they are"));
  expect(sha512(exported["disk.img"] ?? "")).toBe(sha512(image));
});

test("a link says that it leaves binaries out, and its file has them and the layout", async ({ tela, page }) => {
  await tela.open({ "shop.zip": zip(PACKAGE) });
  await tela.select("vm");
  await tela.press("Shift+ArrowRight");
  const layout = await tela.layout();
  await tela.push("Share");
  await expect(page.getByRole("dialog")).toContainText("It leaves out what is no text: Files/disk.img.");
  const file = await tela.download(() => tela.push("Download all of it as a file"));
  await tela.press("Escape");
  const { "main.mf": _unticked, ...needed } = PACKAGE;
  expect(unzip(file)).toMatchObject(asBytes(needed));
  await tela.open({ "sent.csar": file });
  expect(await tela.layout()).toEqual(layout);

  await tela.tab("Files");
  await tela.menu("More for disk.img", "Remove");
  await expect(tela.problems).toHaveAttribute("data-rule", "missing-artifact");
});

test("what cannot be opened is refused with its cause, and the open work stays", async ({ tela, page }) => {
  const bomb = zip({ "main.yaml": SERVICE });
  bomb.writeUInt32LE(600 * 2 ** 20, bomb.lastIndexOf("PK\x01\x02") + 24);
  const refusals: [string, Buffer, string][] = [
    [
      "out.zip",
      zip({ "main.yaml": SERVICE, "../../evil.sh": "" }),
      "the path of its entry ../../evil.sh leaves the archive",
    ],
    ["cut.zip", zip(PACKAGE).subarray(0, 200), "it cannot be read as an archive"],
    ["bomb.zip", bomb, "the limit of 512 MB"],
    [
      "many.zip",
      zip(Object.fromEntries(Array.from({ length: 20_001 }, (_, index) => [`${index}`, ""]))),
      "20,000 files",
    ],
    ["large.yaml", Buffer.alloc(33 * 2 ** 20, "#"), "the limit of 32 MB"],
  ];
  for (const [name, content, cause] of refusals) {
    await tela.open({ [name]: content });
    await expect(page.getByRole("alert").filter({ hasText: `${name} was not opened` })).toContainText(cause);
    await expect(tela.node("nginx")).toBeVisible();
  }
});

/** The origin's private file system stands in for a folder on disk: it has the same interface. */
const disk = {
  write: (page: Page, name: string, text: string) =>
    page.evaluate(
      async ([name = "", text = ""]) => {
        const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("shop", { create: true });
        const stream = await (await folder.getFileHandle(name, { create: true })).createWritable();
        await stream.write(text);
        await stream.close();
        Object.assign(window, { showDirectoryPicker: async () => folder });
      },
      [name, text],
    ),
  read: (page: Page) =>
    page.evaluate(async () => {
      const files: Record<string, string> = {};
      const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("shop");
      for await (const file of folder.values())
        if (file.kind === "file") files[file.name] = await (await file.getFile()).text();
      return files;
    }),
};

test("Save writes changed files back, and first notices what changed on disk", async ({ tela, page }) => {
  const main = SERVICE.replace("Zubehör/My Types.YAML", "types.yaml");
  await disk.write(page, "main.yaml", main);
  await disk.write(page, "types.yaml", TYPES);
  await tela.menu("Open", "Open a folder…");
  await tela.rename("vm", "first");
  await disk.write(page, "types.yaml", `# Pulled\n${TYPES}`);
  await tela.push("Save");
  await expect(page.getByRole("status")).toHaveText(
    "Saved main.yaml to shop. Took in what had changed on disk: types.yaml.",
  );
  expect(await disk.read(page)).toEqual({
    "main.yaml": main.replace("vm:", "first:"),
    "types.yaml": `# Pulled\n${TYPES}`,
  });

  for (const [mine, answer, kept] of [
    ["second", "Take the folder's", "theirs_second"],
    ["third", "Overwrite them", "third"],
  ]) {
    await tela.rename((await tela.nodeNames())[0] ?? "", mine ?? "");
    await disk.write(page, "main.yaml", main.replace("vm:", `theirs_${mine}:`));
    await tela.press("Control+Shift+s");
    await expect(page.getByRole("dialog", { name: "Changed on disk too" })).toContainText("main.yaml");
    expect((await disk.read(page))["main.yaml"]).toContain("theirs");
    await tela.push(answer ?? "");
    expect([await tela.nodeNames(), (await disk.read(page))["main.yaml"]]).toEqual([
      [kept],
      main.replace("vm:", `${kept}:`),
    ]);
  }

  await tela.tab("Files");
  await tela.menu("More for types.yaml", "Rename or move…");
  await tela.answer("lib.yaml");
  await tela.push("Save");
  await tela.push("Remove them");
  await expect(page.getByRole("status")).toContainText("Removed types.yaml from shop.");
  expect(Object.keys(await disk.read(page)).sort()).toEqual(["lib.yaml", "main.yaml"]);
});

test("undoing what Save took in costs the folder nothing unasked", async ({ tela, page }) => {
  await disk.write(page, "main.yaml", SERVICE.replace("Zubehör/My Types.YAML", "types.yaml"));
  await disk.write(page, "types.yaml", TYPES);
  await tela.menu("Open", "Open a folder…");
  for (const [name, question, answer] of [
    ["new.txt", "Remove files from the folder?", "Keep them"],
    ["types.yaml", "Changed on disk too", "Take the folder's"],
  ] as const) {
    await disk.write(page, name, `# From disk\n${TYPES}`);
    const files = await disk.read(page);
    await tela.push("Save");
    await tela.push("Undo");
    await tela.push("Save");
    await expect(page.getByRole("dialog", { name: question }).getByRole("listitem")).toHaveText([name]);
    expect(await disk.read(page)).toEqual(files);
    await tela.push(answer);
    expect(await disk.read(page)).toEqual(files);
    expect(unzip(await tela.exported("all files as they are"))).toEqual(asBytes(files));
  }
});

test("without a folder, Save downloads", async ({ tela }) => {
  await tela.open({ "shop.zip": zip(PACKAGE) });
  expect(unzip(await tela.download(() => tela.press("Control+Shift+s")))).toEqual(asBytes(PACKAGE));
});

test("Save renews the manifest in the folder, and says that its signature is void", async ({ tela, page }) => {
  const main = SERVICE.replace("Zubehör/My Types.YAML", "types.yaml");
  const listing = (text: string) => manifest(text).replace("Definitions/", "");
  const files = { "main.yaml": main, "types.yaml": TYPES, "main.mf": listing(main), "main.mf.sig": "fake" };
  for (const [name, text] of Object.entries(files)) await disk.write(page, name, text);
  await tela.menu("Open", "Open a folder…");
  await tela.rename("vm", "host");
  await tela.push("Save");
  expect((await disk.read(page))["main.mf"]).toBe(listing(main.replace("vm:", "host:")));
  await expect(page.getByRole("alert")).toContainText("The signature in main.mf.sig is void");
});
