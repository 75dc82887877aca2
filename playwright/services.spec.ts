// A folder of several services, and their list.

import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { type Designer, expect, test } from "./designer";
import { zip } from "./packages";

const HEAD = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
const service = (name: string, node: string) => `${HEAD}topology_template:\n  node_templates:\n    ${name}: ${node}\n`;

const SITES = {
  "blog.yaml": service("blog", "{ type: Compute }"),
  "eu/shop/main.tosca": service("shop", "{ type: Compuet }"),
  "eu/<b>wiki/main.tosca": service("wiki", "{ type: Compute, directives: [ours] }"),
  "types.yaml": `${HEAD}node_types: { A: { derived_from: B } }\n`,
  "playbook.yaml": "- hosts: {{ all",
  "drafts/next.yaml": service("next", "{ type: Nothing }"),
  "tela.yaml": "tela: 1\nexclude: [drafts]\n",
};

async function openFolder(tela: Designer, files: Record<string, string>): Promise<void> {
  const folder = test.info().outputPath("sites");
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  symlinkSync("someone@host.1", join(folder, ".#blog.yaml"));
  await tela.pick(() => tela.menu("Open", "Open a copy of a folder…"), folder);
}

test("a folder of services opens on their list, which is searched and used by keyboard", async ({ tela, page }) => {
  await openFolder(tela, SITES);
  const dialog = page.getByRole("dialog", { name: "Services" });
  const rows = dialog.getByRole("option");
  await expect(dialog.getByRole("status")).toHaveText(
    "Checked 3 services and 1 other TOSCA file: 2 with errors, 1 with only warnings.",
  );
  await expect(rows.locator(".label")).toHaveText(["blog.yaml", "<b>wiki", "shop", "types.yaml"]);
  await expect(rows.locator(".verdict")).toHaveText(["No problems", "1 warning", "1 error", "1 error"]);
  await expect(dialog).toContainText("Left out by tela.yaml: 1 excluded file.");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await page.keyboard.type("eu/");
  await expect(rows).toHaveCount(2);
  await tela.press("ArrowDown");
  await tela.press("Enter");
  await expect(tela.node("shop")).toBeVisible();
  await tela.push("Change to Compute");
  await expect(page.getByRole("region", { name: "Problems" })).toContainText(/No problems\s*in this file and those/);

  await tela.visit();
  await expect(dialog).toHaveCount(0);
  await tela.push("All 3 services");
  await dialog.getByRole("switch", { name: "Only with problems" }).check();
  await expect(rows).toHaveText([/wiki/, /types/]);
  await rows.first().click();
  await expect(tela.node("wiki")).toBeVisible();
});

test("a package opens on the file that its TOSCA.meta names, and lists the others when asked", async ({
  tela,
  page,
}) => {
  const meta = "CSAR-Version: 2.0\nEntry-Definitions: blog.yaml\n";
  await tela.open({ "sites.csar": zip({ ...SITES, "TOSCA.meta": meta }) });
  await expect(tela.node("blog")).toBeVisible();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await tela.menu("Open", "Services of this project");
  await expect(page.getByRole("option", { name: "types.yaml" })).toContainText("1 warning");
});

test("a project that began in the browser knows that a script is missing", async ({ tela }) => {
  await tela.menu("New", "Empty TOSCA 1.3 project");
  await tela.tab("YAML");
  await tela.page.getByRole("textbox", { name: "YAML" }).press("Control+a");
  const node = "{ type: Compute, interfaces: { Standard: { operations: { create: create.sh } } } }";
  await tela.page.keyboard.insertText(service("vm", node));
  await expect(tela.problems).toHaveAttribute("data-rule", "missing-artifact");
  await tela.tab("Files");
  await tela.push("New file…");
  await tela.answer("create.sh");
  await expect(tela.problems).toHaveCount(0);
});
