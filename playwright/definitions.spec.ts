// The forms for scalar types, for artifacts, triggers and refinements in types, and for the keys of maps.

import { expect, test } from "./designer";

const TYPES = `tosca_definitions_version: tosca_2_0
data_types:
  Mass: { derived_from: scalar, units: { g: 1 } }
artifact_types:
  Image: {}
capability_types:
  Host: { properties: { cpus: { type: integer, default: 1 } } }
node_types:
  Machine:
    properties:
      disks: { type: map, entry_schema: string }
    capabilities: { host: Host }
policy_types:
  Grow: { targets: [Machine] }
`;

test("units, refinements, schemas, artifacts and triggers of types are edited in forms", async ({ tela, page }) => {
  await tela.open({ "types.yaml": TYPES });
  await tela.type("Mass").click();
  await tela.add("units", "t");
  await tela.fill("units t", "1000000");

  await tela.type("Machine").click();
  await tela.unfold("host");
  await tela.unfold("host properties");
  await tela.choose("host properties refine", "cpus");
  await tela.unfold("disks");
  await tela.choose("disks entries", "list");
  await tela.unfold("disks each entry");
  await tela.choose("disks each entry entries", "Mass");
  await tela.add("Artifacts", "image");

  await tela.type("Grow").click();
  await tela.add("Triggers", "full");
  await expect(tela.errors).toHaveCount(0);
  await expect(page.locator("[data-rule]", { hasText: /event|trigger/ })).toHaveCount(0);
  const yaml = (await tela.yaml()).replace(/\s+/g, " ");
  for (const part of [
    /t: 1000000/,
    /host: \{ type: Host, properties: \{ cpus:/,
    /type: list, entry_schema: (\{ type: )?Mass/,
    /artifacts: image:/,
    /triggers: \{ full:/,
  ]) {
    expect(yaml).toMatch(part);
  }
});

test("the key of a map is renamed, and its value and its comment stay", async ({ tela }) => {
  const service = `${TYPES}service_template:
  node_templates:
    vm:
      type: Machine
      properties:
        disks:
          root: small  # for now
          data: large
`;
  await tela.open({ "main.yaml": service });
  await tela.select("vm");
  await tela.push("Rename disks root");
  await tela.answer("boot");
  expect(await tela.yaml()).toBe(service.replace("root:", "boot:"));
});
