// Projects and their files.

import { expect, test } from "./designer";
import { unzip } from "./packages";

const MAIN = `tosca_definitions_version: tosca_2_0
imports: [types/nodes.yaml]
service_template:
  node_templates:
    job: { type: Job }
`;
const NODES =
  "tosca_definitions_version: tosca_2_0\nimports: [profile: acme]\nnode_types: { Job: { derived_from: Task } }\n";
const PROFILE = "tosca_definitions_version: tosca_2_0\nprofile: acme\nnode_types: { Task: {} }\n";

test("work survives a reload, and is listed by project", async ({ tela, page }) => {
  await tela.rename("nginx", "caddy");
  await tela.press("ArrowRight");
  const [yaml, layout] = [await tela.yaml(), await tela.layout()];
  await page.reload();
  await tela.settle();
  expect([await tela.yaml(), await tela.layout()]).toEqual([yaml, layout]);

  await tela.menu("New", "Empty TOSCA 2.0 project");
  expect(await tela.yaml()).toContain("profile: org.oasis-open.simple:2.0");
  await page.getByTitle("Projects").click();
  await tela.push("Delete Web shop");
  await tela.press("Escape");
  await page.getByRole("status").getByRole("button", { name: "Undo" }).click();
  await tela.settle();
  await page.getByTitle("Projects").click();
  await tela.button("Open Web shop").click();
  await expect(tela.node("caddy")).toBeVisible();
});

test("the files of a missing import and profile are added afterwards", async ({ tela }) => {
  await tela.open({ "main.yaml": MAIN });
  await expect(tela.problems).toHaveText([/types\/nodes.yaml is missing/]);
  const find = () => tela.problems.getByRole("button", { name: "Find in files…" }).click();
  await tela.pick(find, { "nodes.yaml": NODES });
  await expect(tela.problems).toHaveText([/the profile acme is missing/]);
  await tela.pick(find, { "profile.yaml": PROFILE, "unrelated.yaml": MAIN });
  await expect(tela.problems).toHaveCount(0);
  await expect(tela.button("Add Task")).toBeVisible();

  await tela.tab("Files");
  await expect(tela.files).toHaveText(["main.yaml", "profile.yaml", "types", "nodes.yaml"]);
  await tela.button("nodes.yaml").click();
  expect(await tela.yaml()).toBe(NODES);
});

test("files are opened by dropping and by pasting, and leave by the clipboard", async ({ tela, page }) => {
  const dataTransfer = await page.evaluateHandle(
    (files) => {
      const transfer = new DataTransfer();
      for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
      return transfer;
    },
    { "a.yaml": PROFILE, "nodes.yaml": NODES, "z.yaml": MAIN },
  );
  await tela.canvas.dispatchEvent("drop", { dataTransfer });
  await expect(tela.node("job")).toBeVisible();
  await expect(tela.problems).toHaveCount(0);

  await tela.menu("Export", "Copy this file's YAML");
  await expect(page.getByRole("status")).toHaveText("Copied the YAML.");
  await tela.press("Control+v");
  await expect(page).toHaveTitle("pasted · Tela");
  expect(await tela.yaml()).toBe(MAIN);
});

test("a file that cannot be opened says why, and the open work stays", async ({ tela, page }) => {
  await tela.open({ "latin.yaml": Buffer.from("a: 1\nb: caf\xe9\n", "latin1") });
  await expect(page.getByRole("alert")).toContainText("latin.yaml was not opened: line 2 has bytes that are not UTF-8");
  await expect(tela.node("nginx")).toBeVisible();
});

test("the open project is renamed, duplicated and deleted, and comes back from the bin", async ({ tela, page }) => {
  await page.getByTitle("Projects").click();
  await page.getByLabel("Project name").fill("Shop");
  await tela.press("Enter");
  await tela.push("Duplicate this project");
  await expect(page).toHaveTitle("Shop (copy) · Tela");
  await tela.rename("nginx", "caddy");
  await page.getByTitle("Projects").click();
  await tela.push("Delete this project");
  await expect(tela.node("nginx")).toBeVisible();

  await tela.visit();
  await page.getByTitle("Projects").click();
  await page.getByText("Deleted, and kept").click();
  await tela.push("Restore Shop (copy)");
  await tela.push("Open Shop (copy)");
  await expect(tela.node("caddy")).toBeVisible();
  await page.getByTitle("Projects").click();
  await tela.push("Delete Shop");
  await page.getByText("Deleted, and kept").click();
  await tela.push("Remove these for good");
  await expect(page.getByText("Deleted, and kept")).toHaveCount(0);
});

test("files are added, renamed and removed, and imports follow", async ({ tela, page }) => {
  const more = (name: string, item: string) => tela.menu(`More for ${name}`, item);
  await tela.open({ "main.yaml": MAIN, "nodes.yaml": NODES, "profile.yaml": PROFILE });
  await tela.tab("Files");
  await more("types", "Rename or move…");
  await tela.answer("lib/v2");
  await tela.files.getByText("main.yaml").locator("..").press("F2");
  await page.keyboard.type("app/shop");
  await tela.press("Enter");
  await expect(tela.files).toHaveText(["profile.yaml", "app", "shop.yaml", "lib/v2", "nodes.yaml"]);
  expect(await tela.yaml()).toBe(MAIN.replace("types/nodes.yaml", "../lib/v2/nodes.yaml"));
  await expect(tela.problems).toHaveCount(0);

  await more("nodes.yaml", "Remove");
  await expect(tela.problems).toHaveText([/is missing/]);
  await tela.press("Control+z");
  await expect(tela.problems).toHaveCount(0);
  await tela.push("New file…");
  await tela.answer("profile.yaml");
  await expect(page.getByRole("alert")).toHaveText("There is a file profile.yaml already.");
  await more("app", "New file here…");
  await page.keyboard.type("Über uns.YAML");
  await tela.press("Enter");
  expect(await tela.yaml()).toBe("tosca_definitions_version: tosca_2_0\n");
  await more("Über uns.YAML", "Make it the entry file");
  expect(unzip(await tela.exported("as a CSAR"))["TOSCA.meta"]?.toString()).toContain(
    "Entry-Definitions: app/Über uns.YAML",
  );
});

test("a definition is found in another file", async ({ tela, page }) => {
  await tela.open({ "main.yaml": MAIN, "nodes.yaml": NODES, "profile.yaml": PROFILE });
  await tela.append("");
  for (const key of ["ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowLeft", "F12"]) await tela.press(key);
  await expect(page.getByRole("navigation")).toContainText("nodes.yaml");
  await expect.poll(() => page.evaluate(() => String(getSelection()))).toBe("Job");
  for (const key of ["End", "ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowLeft", "F12"])
    await tela.press(key);
  await expect(page.getByRole("navigation")).toContainText("profile.yaml");
});

test("an import by URL is fetched on a click, and not before", async ({ tela, context }) => {
  const served: Record<string, string> = {
    "https://example.com/tosca/nodes.yaml": NODES.replace("profile: acme", "base.yaml"),
    "https://example.com/tosca/base.yaml": PROFILE,
  };
  await context.route("https://example.com/**", (route) =>
    route.fulfill({ body: served[route.request().url()], headers: { "Access-Control-Allow-Origin": "*" } }),
  );
  await tela.open({ "main.yaml": MAIN.replace("types/nodes.yaml", '"https://example.com/tosca/nodes.yaml"') });
  await expect(tela.problems).toHaveText([/is not fetched/]);
  expect(tela.faults).toEqual([]);
  await tela.problems.getByRole("button", { name: "Fetch from example.com" }).click();
  await expect(tela.problems).toHaveText([/base.yaml is missing/]);
  await tela.problems.getByRole("button", { name: "Fetch from example.com" }).click();
  await expect(tela.problems).toHaveCount(0);
  expect(tela.faults.splice(0)).toEqual(Object.keys(served));
});

test("the positions of other designers are read, and written for Winery", async ({ tela }) => {
  const text = `tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    a:
      type: Compute
      metadata: { x: "500", y: "40" }
    b:
      type: Compute
      metadata: { a4c_edit_x: -60, a4c_edit_y: 300 }
`;
  await tela.open({ "drawn.yaml": text });
  expect(await tela.layout()).toEqual({ a: "translate(500 40)", b: "translate(-60 300)" });
  const written = (await tela.exported("positions for Winery")).toString();
  expect(written.match(/\b[xy]\W+\d+/g)?.map((pair) => pair.replace(/\W/g, ""))).toEqual([
    "x600",
    "y40",
    "x40",
    "y300",
  ]);
  expect(await tela.yaml()).toBe(text);
});
