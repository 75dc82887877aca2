// What opening a folder leaves out, by each way in, and what an archive keeps.

import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Page } from "@playwright/test";
import { type Designer, expect, test } from "./designer";
import { unzip } from "./packages";

const MAIN = `tosca_definitions_version: tosca_simple_yaml_1_3
imports: [vendor/types.yaml]
topology_template:
  node_templates:
    vm:
      type: Machine
      interfaces: { Standard: { operations: { create: .scripts/create.sh } } }
`;
const TYPES = "tosca_definitions_version: tosca_simple_yaml_1_3\nnode_types: { Machine: { derived_from: Compute } }\n";
const TAKEN = { ".scripts/create.sh": "true", "logs/keep.log": "", "main.yaml": MAIN, "vendor/types.yaml": TYPES };
const FOLDER: Record<string, string> = {
  ...TAKEN,
  ".env": "TOKEN=fake",
  ".gitignore": "inputs.yaml\nvendor/\n*.log\n",
  ".opera/state": "fake",
  deploy: "-----BEGIN OPENSSH PRIVATE KEY-----\nfake\n",
  "inputs.yaml": "password: fake",
  "logs/.gitignore": "!keep.log",
  "logs/run.log": "",
  "vendor/other.yaml": TYPES,
};

function onDisk(files: Record<string, string>): string {
  const folder = test.info().outputPath("shop");
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/** A page cannot tell a link from a file, so this holds the browser to not following them. */
function withLinksToOutside(folder: string): string {
  mkdirSync(join(folder, "../private"));
  writeFileSync(join(folder, "../private/token.txt"), "fake");
  symlinkSync("../private", join(folder, "far"));
  symlinkSync("../private/token.txt", join(folder, "far.txt"));
  return folder;
}

/** The origin's private file system stands in for the folder that the browser's picker gives. */
async function inBrowser(page: Page, files: Record<string, string>): Promise<void> {
  await page.evaluate(async (files) => {
    const root = await (await navigator.storage.getDirectory()).getDirectoryHandle("shop", { create: true });
    for (const [path, text] of Object.entries(files)) {
      let folder = root;
      const names = path.split("/");
      for (const name of names.slice(0, -1)) folder = await folder.getDirectoryHandle(name, { create: true });
      const stream = await (await folder.getFileHandle(names.at(-1) ?? "", { create: true })).createWritable();
      await stream.write(text);
      await stream.close();
    }
    Object.assign(window, { showDirectoryPicker: async () => root });
  }, files);
}

function readBack(page: Page): Promise<Record<string, string>> {
  return page.evaluate(async () => {
    const files: Record<string, string> = {};
    const read = async (folder: FileSystemDirectoryHandle, start: string) => {
      for await (const entry of folder.values()) {
        if (entry.kind === "file") files[start + entry.name] = await (await entry.getFile()).text();
        else await read(entry, `${start}${entry.name}/`);
      }
    };
    await read(await (await navigator.storage.getDirectory()).getDirectoryHandle("shop"), "");
    return files;
  });
}

async function drop(tela: Designer, files: string[]): Promise<void> {
  const session = await tela.page.context().newCDPSession(tela.page);
  const drag = { ...(await tela.centre(tela.canvas)), data: { items: [], files, dragOperationsMask: 1 } };
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await session.send("Input.dispatchDragEvent", { type, ...drag });
}

async function exportedPaths(tela: Designer): Promise<string[]> {
  return Object.keys(unzip(await tela.exported("as they are"))).sort();
}

const WAYS: Record<string, (tela: Designer) => Promise<void>> = {
  "picked as a copy": (tela) =>
    tela.pick(() => tela.menu("Open", "Open a copy of a folder…"), withLinksToOutside(onDisk(FOLDER))),
  "picked to be saved to": async (tela) => {
    await inBrowser(tela.page, FOLDER);
    await tela.menu("Open", "Open a folder…");
  },
  dropped: (tela) => drop(tela, [withLinksToOutside(onDisk(FOLDER))]),
  "dropped on a browser that gives no handles": async (tela) => {
    await tela.page.evaluate(() => Reflect.deleteProperty(DataTransferItem.prototype, "getAsFileSystemHandle"));
    await drop(tela, [withLinksToOutside(onDisk(FOLDER))]);
  },
};

for (const [way, open] of Object.entries(WAYS)) {
  test(`a folder that is ${way} comes without its secrets, and says so`, async ({ tela, page }) => {
    await open(tela);
    await expect(tela.node("vm")).toBeVisible();
    await expect(page.getByRole("status")).toContainText("Left out deploy, inputs.yaml, logs/run.log and 5 more.");
    await tela.push("Show why");
    await expect(page.getByRole("list", { name: "Files that were left out" }).getByRole("listitem")).toHaveText([
      /^deploy\s*a private key$/,
      /^inputs.yaml\s*ignored by git$/,
      /^logs\/run.log\s*ignored by git$/,
      /^vendor\/\s*ignored by git, but for what the service names$/,
      /^.env\s*hidden$/,
      /^.gitignore\s*hidden$/,
      /^.opera\/\s*hidden$/,
      /^logs\/.gitignore\s*hidden$/,
    ]);
    await tela.press("Escape");
    await expect(tela.problems).toHaveCount(0);
    expect(await exportedPaths(tela)).toEqual(Object.keys(TAKEN));
  });
}

test("Save neither takes in nor touches what was left out", async ({ tela, page }) => {
  await inBrowser(page, FOLDER);
  await tela.menu("Open", "Open a folder…");
  await tela.rename("vm", "host");
  const added = { ".env.local": "fake", "new.log": "", "new.txt": "" };
  await inBrowser(page, added);
  await tela.press("Control+Shift+s");
  const saved = { ...FOLDER, ...added, "main.yaml": MAIN.replace("vm:", "host:") };
  expect(await readBack(page)).toEqual(saved);
  expect(await exportedPaths(tela)).toEqual([...Object.keys(TAKEN), "new.txt"].sort());

  await tela.tab("Files");
  await tela.push("New file…");
  await tela.answer("inputs.yaml");
  await tela.press("Control+Shift+s");
  await expect(page.getByRole("dialog", { name: "Changed on disk too" })).toContainText("inputs.yaml");
  expect(await readBack(page)).toEqual(saved);
});

test("an archive keeps all its files and their modes through a reload and a move", async ({ tela }) => {
  const folder = onDisk({ ...FOLDER, "bin/tool": "\0", "bin/sourced": "#!/bin/sh" });
  const modes = { "bin/sourced": 0o644, "bin/tool": 0o755, ".scripts/create.sh": 0o750, deploy: 0o600 };
  for (const [path, mode] of Object.entries(modes)) chmodSync(join(folder, path), mode);
  execFileSync("tar", ["-czf", `${folder}.tgz`, "-C", folder, "."]);
  await tela.open({ "shop.tgz": readFileSync(`${folder}.tgz`) });
  await tela.tab("Files");
  await tela.menu("More for bin", "Rename or move…");
  await tela.answer("tools");
  await tela.visit();

  writeFileSync(`${folder}.zip`, await tela.exported("as a CSAR"));
  const script =
    "import json, sys, zipfile; files = zipfile.ZipFile(sys.argv[1]).filelist\n" +
    "print(json.dumps({e.filename: e.external_attr >> 16 & 0o777 for e in files if e.create_system == 3}))";
  const exported = JSON.parse(execFileSync("python3", ["-c", script, `${folder}.zip`]).toString());
  expect(exported).toMatchObject({ "tools/sourced": 0o644, "tools/tool": 0o755, ".scripts/create.sh": 0o750 });
  expect(exported.deploy).toBe(0o600);
  expect(Object.keys(exported)).toEqual(expect.arrayContaining(Object.keys(FOLDER)));
});

test("a rename and an upgrade name the broken file that they would leave behind", async ({ tela, page }) => {
  const main = `${TYPES}topology_template: { node_templates: { vm: { type: Machine } } }\n`;
  const broken = "tosca_definitions_version: tosca_simple_yaml_1_3\nnode_types: { Big: { derived_from: Machine }\n";
  await tela.open({ "main.yaml": main, "more.yaml": broken });
  await tela.push("Upgrade to TOSCA 2.0…");
  await expect(page.getByRole("alert")).toHaveText(/^more.yaml cannot be read \(line .*would be left as 1.x/);

  await tela.append("");
  for (let step = 0; step < 9; step++) await page.keyboard.press("ArrowLeft");
  await tela.press("F2");
  await tela.answer("Server");
  await expect(page.getByRole("alert").last()).toContainText("more.yaml may use Machine, but cannot be read (line ");
  expect(await tela.yaml()).toBe(main);
});
