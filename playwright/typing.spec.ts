// Awkward strings typed into every kind of box, and read back from the YAML by PyYAML under YAML 1.1 and 1.2.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { type Designer, expect, test } from "./designer";

const AWKWARD: string[] = JSON.parse(
  readFileSync(join(import.meta.dirname, "../core/tests/api/forms/awkward.json"), "utf8"),
);

const SERVICE = `tosca_definitions_version: tosca_2_0
description: >
  Folded.
interface_types:
  Life:
    operations:
      start: {}
node_types:
  App:
    properties:
      title: { type: string, default: old, validation: { $equal: [$value, old] } }
      note: { type: string, required: false }
      region: { type: string, required: false }
      port: { type: integer, required: false }
      debug: { type: boolean }
      tags: { type: list, entry_schema: string, required: false }
      labels: { type: map, entry_schema: string, required: false }
    interfaces:
      Life: { type: Life }
service_template:
  inputs:
    region:
      type: string
      default: north
  outputs:
    greeting:
      value: { $concat: [Hello, world] }
  node_templates:
    web:
      type: App
      metadata:
        owner: someone
      properties:
        note: |
          Ends with a break.
        region: { $get_input: region }
        tags: [x, y, z]
        labels:
          tier: front
      interfaces:
        Life:
          operations:
            start:
              implementation: start.sh
              inputs:
                message: ''
                retries: 1
`;

type Path = (string | number)[];

const WEB = ["service_template", "node_templates", "web"];
const START = [...WEB, "interfaces", "Life", "operations", "start"];
const TITLE = ["node_types", "App", "properties", "title"];

/** What is at a path, under YAML 1.1 and under 1.2. */
function read(yaml: string, path: Path): unknown[] {
  const script = join(import.meta.dirname, "read_yaml.py");
  const printed = execFileSync(process.env.TELA_PYTHON ?? "python3", [script], { input: JSON.stringify([yaml]) });
  const [readings] = JSON.parse(printed.toString()) as [unknown[]];
  return readings.map((data) => path.reduce((inner, step) => (inner as Record<string, unknown>)?.[step], data));
}

/** Some of the strings, the same in each run. `TELA_SEED` draws others. */
function draw(seed: string, count: number, from = AWKWARD): string[] {
  let state = [...seed].reduce((sum, letter) => sum + letter.charCodeAt(0), Number(process.env.TELA_SEED ?? 1));
  const left = [...from];
  return Array.from({ length: count }).flatMap(() => {
    state = (state * 48271) % 2147483647;
    return left.splice(state % left.length, 1);
  });
}

/** A value in TOSCA 2.0 has its leading `$` doubled. */
const asValue = (typed: string): string => (typed.startsWith("$") ? `$${typed}` : typed);
const asIs = (typed: string): string => typed;

const showWeb = (tela: Designer) => tela.select("web");
const showService = async () => {};
const showType = async (tela: Designer) => {
  await tela.select("web");
  await tela.inspector.getByTitle("Show this type").click();
  await tela.settle();
  await tela.unfold("title");
};
const showEntry = (name: string) => (tela: Designer) => tela.unfold(name);

const BOXES: [string, (tela: Designer) => Promise<void>, string, Path, (typed: string) => string][] = [
  ["property", showWeb, "note", [...WEB, "properties", "note"], asValue],
  ["list item", showWeb, "tags 2", [...WEB, "properties", "tags", 1], asValue],
  ["map value", showWeb, "labels tier", [...WEB, "properties", "labels", "tier"], asValue],
  ["operation input", showWeb, "Life start inputs message", [...START, "inputs", "message"], asValue],
  ["file of an artifact", showWeb, "Life start file", [...START, "implementation"], asIs],
  ["metadata value", showWeb, "metadata owner", [...WEB, "metadata", "owner"], asIs],
  ["description", showService, "description", ["description"], asIs],
  ["default", showEntry("region"), "region default", ["service_template", "inputs", "region", "default"], asValue],
  [
    "part of a string",
    showEntry("greeting"),
    "greeting value 2",
    ["service_template", "outputs", "greeting", "value", "$concat", 1],
    asValue,
  ],
  ["constraint", showType, "title constraints exactly", [...TITLE, "validation", "$equal", 1], asValue],
];

test.beforeEach(({ tela }) => tela.open({ "main.yaml": SERVICE }));

for (const [kind, show, name, path, written] of BOXES) {
  test(`the box of a ${kind} keeps what was typed`, async ({ tela }) => {
    await show(tela);
    for (const typed of ["Build #42 done", ...draw(kind, 5)]) {
      await tela.fill(name, typed);
      await expect(tela.field(name)).toHaveValue(typed);
      expect(read(await tela.yaml(), path)).toEqual([written(typed), written(typed)]);
    }
  });
}

for (const [map, path, written] of [
  ["labels", [...WEB, "properties", "labels"], asValue],
  ["metadata", [...WEB, "metadata"], asIs],
] as const) {
  test(`a new key in ${map} is what was typed`, async ({ tela }) => {
    await tela.select("web");
    await tela.push(`Remove ${map} ${map === "labels" ? "tier" : "owner"}`);
    if (map === "labels") await tela.push("Fill in labels");
    const keys = [...new Set(["$HOME", ...draw(map, 6)])];
    for (const key of keys) {
      await tela.push(`Add to ${map}`);
      await tela.fill(`New name in ${map}`, key);
    }
    const expected = Object.fromEntries(keys.map((key) => [written(key), ""]));
    expect(read(await tela.yaml(), [...path])).toEqual([expected, expected]);
  });
}

test("a trial value is what was typed", async ({ tela }) => {
  for (const typed of draw("trial", 5)) {
    await tela.inspector.getByRole("textbox", { name: "region", exact: true }).fill(typed);
    await tela.press("Enter");
    await tela.select("web");
    const result = (await tela.inspector.locator("output").textContent()) ?? "";
    expect(read(result.replace("= ", ""), [])).toEqual([typed, typed]);
    await tela.press("Escape");
  }
});

test("a name is what was typed, in the form, on the canvas and in a dialog", async ({ tela }) => {
  // Any other is refused, with the reason.
  const names = AWKWARD.filter((name) => name === name.trim() && !/^\$|\p{Cc}|:/u.test(name));
  const [first, ...others] = draw("name", 7, names) as [string, ...string[]];
  const expectKey = async (path: Path, name: string) => {
    for (const map of read(await tela.yaml(), path)) expect(Object.keys(map as object)).toContain(name);
  };
  await tela.select("web");
  await tela.press("F2");
  await tela.page.getByRole("textbox", { name: "New name" }).fill(first);
  await tela.press("Enter");
  await expectKey(WEB.slice(0, 2), first);
  for (const name of others.slice(0, 3)) {
    await tela.fill("Name", name);
    await expectKey(WEB.slice(0, 2), name);
  }
  await tela.inspector.getByTitle("Show this type").click();
  for (const name of others.slice(3)) {
    await tela.defineType("Node type", name);
    await expectKey(["node_types"], name);
  }
});

test("a number means the same to every tool", async ({ tela, page }) => {
  await tela.select("web");
  await tela.fill("port", "0755");
  await expect(page.getByText("For an octal number")).toBeVisible();
  await expect(tela.field("port")).toHaveValue("755");
  expect(read(await tela.yaml(), [...WEB, "properties", "port"])).toEqual([755, 755]);
  await tela.fill("port", "0o755");
  expect(read(await tela.yaml(), [...WEB, "properties", "port"])).toEqual([493, 493]);
});

test("a box that takes YAML says so, and drops nothing", async ({ tela, page }) => {
  await tela.select("web");
  const name = "Life start inputs retries";
  await expect(tela.field(name)).toHaveAccessibleDescription("Takes YAML");
  await expect(tela.inspector.getByText("YAML", { exact: true })).toHaveCount(1);
  await tela.fill(name, "Build #42 done");
  await expect(page.getByRole("alert")).toContainText("#42 done is a comment");
  await expect(tela.field(name)).toHaveValue("Build #42 done");
  await tela.fill(name, "[1, 'Build #42']");
  expect(await tela.yaml()).toBe(SERVICE.replace("retries: 1", "retries: [1, 'Build #42']"));
});

test("a default of no type is text, unless it is switched to YAML", async ({ tela }) => {
  await tela.unfold("region");
  await tela.choose("region type", "any");
  await tela.fill("region default", "80");
  expect(await tela.yaml()).toContain("default: '80'\n");
  await tela.push("Write region default as YAML");
  await tela.fill("region default", "80");
  expect(await tela.yaml()).toContain("default: 80\n");
});

test("a required boolean does not look off while it is missing", async ({ tela }) => {
  await tela.select("web");
  await expect(tela.field("debug").locator(":checked")).toHaveText("not set");
  await tela.choose("debug", "false");
  await expect(tela.field("debug")).not.toBeChecked();
  expect(read(await tela.yaml(), [...WEB, "properties", "debug"])).toEqual([false, false]);
});
