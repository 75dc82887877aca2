// Renames and safe fixes keep the meaning, or say why they cannot.

import { type Designer, expect, test } from "./designer";

const IMPLEMENTATION = `tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Site: { derived_from: tosca.nodes.Root, properties: { cpus: { type: integer }, zone: { type: integer } } }
topology_template:
  inputs:
    cpus: { type: integer, default: 1 }
  substitution_mappings:
    node_type: Site
  node_templates:
    vm: { type: Compute, capabilities: { host: { properties: { num_cpus: { get_input: cpus } } } } }
`;

async function renameInput(tela: Designer, name: string): Promise<void> {
  await tela.open({ "site.yaml": IMPLEMENTATION });
  await tela.tab("YAML");
  await tela.page.locator(".cm-line", { hasText: "cpus: { type: integer, default" }).click();
  await tela.press("Home");
  await tela.press("F2");
  await tela.answer(name);
}

test("a mapping that the old name implied is written out", async ({ tela, page }) => {
  await renameInput(tela, "cores");
  await expect(page.getByText("Wrote out the mapping of the property cpus to the input cores")).toBeVisible();
  expect(await tela.yaml()).toContain("cpus: [cores]");
});

test("a rename that would change the meaning is refused with its place", async ({ tela, page }) => {
  await renameInput(tela, "zone");
  await expect(page.getByRole("alert")).toContainText(
    "That would change the meaning at line 6 of site.yaml: the input zone would be mapped to the property zone",
  );
  expect(await tela.yaml()).toBe(IMPLEMENTATION);
});

test("a safe fix leaves alone the anchor that another value relies on", async ({ tela }) => {
  const yaml = `tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs:
    port: { type: integer, default: &p 8080 }
    label: { type: string, default: *p }
`;
  await tela.open({ "anchor.yaml": yaml });
  await tela.push("Put it in quotes");
  await expect(tela.problems).toHaveCount(0);
  expect(await tela.yaml()).toBe(yaml.replace("*p", "'8080'"));
});
