// Newer versions of a project's files, and files that move.

import { type Designer, expect, test } from "./designer";
import { type Contents, unzip, zip } from "./packages";

const HEAD = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
const BASE = `${HEAD}node_types: { Machine: { derived_from: Compute } }\n`;
const NEWER = `${BASE}# Newer\n`;
const MAIN = `${HEAD}imports: ['file:types/base.yaml']\ntopology_template: { node_templates: { vm: { type: Machine } } }\n`;
const FILES: Contents = {
  "TOSCA-Metadata/TOSCA.meta": "Entry-Definitions: Definitions/main.yaml\n",
  "Definitions/main.yaml": MAIN,
  "Definitions/types/base.yaml": BASE,
  "a/run.sh": "a",
  "b/run.sh": "b",
  "main.mf": "Source: Definitions/types/base.yaml\n",
};

async function texts(tela: Designer): Promise<Contents> {
  const files = Object.entries(unzip(await tela.exported("all files as they are")));
  return Object.fromEntries(files.map(([path, content]) => [path, content.toString()]));
}

async function drop(tela: Designer, files: Record<string, string>): Promise<void> {
  const dataTransfer = await tela.page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await tela.canvas.dispatchEvent("drop", { dataTransfer });
  await tela.settle();
}

test.beforeEach(async ({ tela }) => {
  await tela.open({ "shop.zip": zip(FILES) });
  await tela.tab("Files");
});

test("an added or dropped file replaces the one of its name, wherever that lies", async ({ tela, page }) => {
  const files = { "base.yaml": NEWER };
  for (const add of [() => tela.pick(() => tela.push("Add files…"), files), () => drop(tela, files)]) {
    await add();
    await expect(page.getByRole("status")).toContainText("Replaced Definitions/types/base.yaml");
    expect(await texts(tela)).toEqual({ ...FILES, "Definitions/types/base.yaml": NEWER });
    await tela.press("Control+z");
    expect(await texts(tela)).toEqual(FILES);
  }
});

test("where several files have the name, the user is asked", async ({ tela, page }) => {
  const add = () => tela.pick(() => tela.push("Add files…"), { "run.sh": "new", "notes.md": "notes" });
  await add();
  await tela.push("Cancel");
  expect(await texts(tela)).toEqual(FILES);
  await add();
  await page.getByLabel("Place of run.sh").selectOption("Replace b/run.sh");
  await tela.push("Add to this project");
  expect(await texts(tela)).toEqual({ ...FILES, "b/run.sh": "new", "notes.md": "notes" });
});

test("a dropped service with the name of the open one may be another project", async ({ tela }) => {
  const other = `${HEAD}topology_template: { node_templates: { other: { type: Compute } } }\n`;
  await drop(tela, { "main.yaml": MAIN.replace("vm", "newer") });
  await tela.push("Add to this project");
  expect(await tela.nodeNames()).toEqual(["newer"]);
  await drop(tela, { "main.yaml": other });
  await tela.push("Open as a new project");
  expect(await tela.nodeNames()).toEqual(["other"]);
  await expect(tela.files).toHaveText(["main.yaml"]);
});

test("an added layout file is taken in", async ({ tela }) => {
  const layout = (x: number) => ({ "main.layout.yaml": `tela_layout: 1\npositions: { vm: [${x}, 0] }\n` });
  await tela.menu("More for main.yaml", "Keep its layout in a file");
  await tela.pick(() => tela.push("Add files…"), layout(120));
  await expect(tela.node("vm")).toHaveAttribute("transform", /\(120[ ,]/);
});

test("a file URL and a manifest follow a folder that moves", async ({ tela }) => {
  await tela.menu("More for types", "Rename or move…");
  await tela.answer("lib");
  expect(await texts(tela)).toMatchObject({
    "Definitions/main.yaml": MAIN.replace("file:types", "file:../lib"),
    "main.mf": "Source: lib/base.yaml\n",
  });
  await expect(tela.problems).toHaveCount(0);
});
