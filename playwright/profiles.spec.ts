// My profiles: libraries of types that serve every project.

import { type Designer, expect, test } from "./designer";
import { unzip, zip } from "./packages";
import { Store } from "./stored";

const V2 = "tosca_definitions_version: tosca_2_0\n";
const V1 = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
const MAIN = `${V2}imports: [profile: acme]\nservice_template:\n  node_templates:\n    job: { type: Task }\n`;
const profile = (name: string, types: string) => `${V2}profile: ${name}\nnode_types: { ${types} }\n`;

async function add(tela: Designer, files: Record<string, string | Buffer>, button = "Add files…"): Promise<void> {
  await tela.pick(() => tela.page.getByRole("dialog").getByRole("button", { name: button }).click(), files);
}

function libraries(tela: Designer): Promise<string[]> {
  const names = tela.page.getByRole("textbox", { name: "Library name" });
  return names.evaluateAll((boxes) => boxes.map((box) => (box as HTMLTextAreaElement).value));
}

test("profiles serve every project, and a newer release replaces the older", async ({ tela, page }) => {
  await tela.menu("Open", "My profiles");
  await add(tela, { "acme-1.yaml": profile("acme", "Task: {}") });
  await add(tela, { "acme-1.yaml": profile("other", "Other: {}") });
  await expect.poll(() => libraries(tela)).toEqual(["other", "acme"]);
  await tela.push("Import acme");
  await expect(tela.button("Add Task")).toBeVisible();
  expect(await tela.yaml()).toContain("  - profile: org.oasis-open.simple:2.0\n  - profile: acme\n");

  await tela.visit();
  await tela.open({ "main.yaml": MAIN });
  await expect(page.getByRole("status")).toHaveText("Copied acme from your profiles.");
  await expect(tela.problems).toHaveCount(0);
  await tela.menu("Open", "My profiles");
  await add(tela, { "acme-2.yaml": profile("acme", "Task: {}, Chore: {}") });
  await expect.poll(() => libraries(tela)).toEqual(["acme", "other"]);
  await tela.push("Update the copy of acme");
  await expect(tela.button("Update the copy of acme")).toHaveCount(0);
  await tela.press("Escape");
  await expect(tela.button("Add Chore")).toBeVisible();
  const files = Object.keys(unzip(await tela.exported("all files as they are")));
  expect(files).toEqual(["main.yaml", "profiles/acme/acme-2.yaml"]);
});

test("a library keeps its folders, scripts and images", async ({ tela }) => {
  const artifacts = "artifacts: { run: { type: Script, file: ../run/start.sh } }";
  const library = {
    "defs/acme.yaml": `${V2}profile: acme\nimports: [nodes/task.yaml]\n`,
    "defs/nodes/task.yaml": `${V2}artifact_types: { Script: {} }\nnode_types: { Task: { ${artifacts} } }\n`,
    "defs/run/start.sh": "echo started\n",
    "defs/run/logo.png": Buffer.from([0, 255]),
  };
  await tela.menu("Open", "My profiles");
  await add(tela, { "acme.zip": zip(library) });
  await tela.visit();
  await tela.open({ "main.yaml": MAIN });
  await expect(tela.problems).toHaveCount(0);
  await tela.visit();
  const files = unzip(await tela.exported("all files as they are"));
  for (const [path, content] of Object.entries(library)) {
    expect(files[path.replace("defs", "profiles/acme")], path).toEqual(Buffer.from(content));
  }
});

test("files of one name stay apart, and the user says which library is meant", async ({ tela, page }) => {
  await tela.menu("Open", "My profiles");
  await add(tela, { "types.yaml": `${V1}node_types: { First: {} }\n` });
  await add(tela, { "types.yaml": `${V1}node_types: { Second: {} }\n` });
  await expect.poll(() => libraries(tela)).toEqual(["types 2", "types"]);
  await page.getByRole("textbox", { name: "Library name" }).last().fill("network");
  await tela.press("Enter");
  await tela.push("Replace network");
  await add(tela, { "types.yaml": `${V1}node_types: { Third: {} }\n` }, "Choose files…");
  await expect.poll(() => libraries(tela)).toEqual(["network", "types 2"]);
  await tela.press("Escape");

  await tela.open({ "main.yaml": `${V1}imports: [lib/types.yaml]\n` });
  await tela.tab("Files");
  await tela.push("Find in my profiles");
  await tela.option("network");
  expect(unzip(await tela.exported("all files as they are"))["lib/types.yaml"]?.toString()).toContain("Third");
});

test("a deleted library stays deleted until it is restored", async ({ tela, page }) => {
  await tela.menu("Open", "My profiles");
  await add(tela, { "types.yaml": profile("acme", "Task: {}") });
  await tela.push("Delete acme");
  await add(tela, { "types.yaml": profile("other", "Other: {}") });
  await tela.visit();
  await tela.open({ "main.yaml": MAIN });
  await expect(tela.errors).toHaveCount(1);
  await tela.menu("Open", "My profiles");
  expect(await libraries(tela)).toEqual(["other"]);
  await tela.press("Escape");
  await page.getByTitle("Projects").click();
  await page.getByText("Deleted, and kept for 30 days").click();
  await tela.push("Restore acme");
  await expect(tela.problems).toHaveCount(0);
});

test("the single library of format 1 opens, and one that cannot be read is left alone", async ({ tela, context }) => {
  const store = await Store.of(context);
  const files = { "acme.yaml": { text: profile("acme", "Task: {}"), mark: null } };
  for (const [id, name, format] of [
    ["profiles", "My profiles", 1],
    ["profiles-0", "Future", 99],
  ] as const) {
    await store.put("designs", id, { format, design: { name, entry: "acme.yaml", files, layout: {} } });
    await store.put("summaries", id, { id, name, files: 1, modified: 1, saves: 1 });
  }
  const stored = async () => (await store.contents()).designs.filter(({ key }) => /^profiles(-0)?$/.test(key));
  const before = await stored();
  await tela.visit();
  await tela.open({ "main.yaml": MAIN });
  await expect(tela.problems).toHaveCount(0);
  await tela.menu("Open", "My profiles");
  await expect(tela.page.getByRole("listitem", { name: "Future" })).toContainText("made by a newer release");
  await add(tela, { "acme.yaml": profile("other", "Other: {}") });
  await expect.poll(() => libraries(tela)).toEqual(["other", "Future", "My profiles"]);
  expect(await stored()).toEqual(before);
});

test("a project's own profile is kept for the others", async ({ tela }) => {
  await tela.open({ "main.yaml": MAIN, "acme.yaml": profile("acme", "Task: {}") });
  await tela.menu("Open", "My profiles");
  await tela.push("Keep acme");
  await expect(tela.button("Keep acme")).toHaveCount(0);
  await tela.press("Escape");
  await tela.open({ "main.yaml": MAIN });
  await expect(tela.problems).toHaveCount(0);
});
