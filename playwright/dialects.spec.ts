// Services as the users of particular tools keep them. TELA_CORPUS names the folder of the public ones.

import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { type Designer, expect, test } from "./designer";
import { unzip, zip } from "./packages";

const corpus = process.env.TELA_CORPUS ?? "";

const ECOSYSTEMS = [
  {
    dialect: "Winery",
    folder: "field/winery",
    file: "servicetemplates/radon.blueprints/ThumbnailGeneration/ServiceTemplate.tosca",
    add: ["AwsApiGateway", "aws_api_gateway", "radon.nodes.aws.AwsApiGateway"],
    connect: ["host", "AwsPlatform"],
    change: ["AwsLambdaFunction", "memory", "512", "memory: 512"],
  },
  {
    dialect: "Alien4Cloud",
    folder: "field/alien4cloud",
    file: "library/org/alien4cloud/spark/topologies/cluster/types.yml",
    add: ["OracleJDK", "oracle_jdk", "org.alien4cloud.java.jdk.linux.nodes.OracleJDK"],
    connect: ["host", "SparkMasterHost"],
    change: ["SparkMaster", "install_dir", "/srv/spark", 'install_dir: "/srv/spark"'],
  },
  {
    dialect: "Infrastructure Manager",
    folder: "field/im",
    file: "templates/argo.yaml",
    add: ["SoftwareComponent", "software_component", "tosca.nodes.SoftwareComponent"],
    connect: ["host", "front"],
    change: ["argo", "namespace", "workflows", "namespace: workflows"],
  },
  {
    dialect: "Tacker (ETSI NFV)",
    folder: "field/tacker/ansible_vnf_package",
    file: "Definitions/helloworld3_df_default.yaml",
    add: ["VduCp", "vdu_cp", "tosca.nodes.nfv.VduCp"],
    connect: ["virtual_binding", "VDU1"],
    change: ["VDU1", "name", "front", "name: front"],
  },
];

function contents(folder: string): Record<string, Buffer> {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path)]));
}

/** The lines that only the new text has, and how many only the old one has. */
function difference(old: string, text: string): { added: string[]; removed: number } {
  const left = old.split("\n");
  const added = text.split("\n").filter((line) => {
    const at = left.indexOf(line);
    return at < 0 || left.splice(at, 1).length === 0;
  });
  // A file that has empty lines between its nodes gets one more.
  return {
    added: added
      .map((line) => line.trim())
      .filter(Boolean)
      .sort(),
    removed: left.length,
  };
}

async function openService(tela: Designer, file: string): Promise<void> {
  const dialog = tela.page.getByRole("dialog", { name: "Services" });
  if (!(await dialog.isVisible())) await tela.page.getByRole("button", { name: /^All \d+ services/ }).click();
  await dialog.getByRole("combobox").fill(file);
  await tela.press("Enter");
}

for (const { dialect, folder, file, add, connect, change } of ECOSYSTEMS) {
  test(`${dialect}: a service opens with its types, takes edits, and leaves as it came`, async ({ tela, page }) => {
    test.skip(corpus === "", "TELA_CORPUS is not set");
    const [[label, node, type], [requirement, target], [changed, field, value, line]] = [add, connect, change];
    await tela.pick(() => tela.menu("Open", "Open a copy of a folder…"), join(corpus, folder));
    await openService(tela, file);
    await expect(tela.button(`Read as ${dialect}`)).toBeVisible();
    await expect(tela.node(changed)).toBeVisible();
    await expect(tela.errors).toHaveCount(0);
    await expect(page.locator("[data-rule=missing-import]", { hasText: "not checked" })).toHaveCount(0);

    await tela.select(changed);
    await tela.field(field).first().fill(value);
    await tela.press("Enter");
    await tela.tab("Palette");
    await tela.push(`Add ${label}`);
    await tela.press("Shift+1");
    await tela.drag(await tela.optionalPort(node, requirement), tela.node(target).locator(".title"));

    const { [file]: before, ...others } = contents(join(corpus, folder));
    const { [file]: after, ...exported } = unzip(await tela.exported("all files as they are"));
    expect(difference(String(before), String(after))).toEqual({
      added: [`${node}:`, `type: ${type}`, "requirements:", `- ${requirement}: ${target}`, line].sort(),
      removed: 1,
    });
    expect(exported).toEqual(others);
  });
}

const HEAD = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
const PIXEL = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==",
  "base64",
);

test("the types of a Winery repository are in the palette with their icons", async ({ tela }) => {
  const service = `${HEAD}topology_template:\n  node_templates:\n    vm:\n      type: tosca.nodes.Compute\n`;
  await tela.open({
    "repository.zip": zip({
      "servicetemplates/acme/Blog/ServiceTemplate.tosca": service,
      "nodetypes/acme/Site/NodeType.tosca": `${HEAD}node_types: { acme.Site: { derived_from: tosca.nodes.Root } }\n`,
      "nodetypes/acme/Site/appearance/smallIcon.png": PIXEL,
    }),
  });
  await tela.tab("Palette");
  await expect(tela.button("Add Site").locator("img")).toHaveJSProperty("naturalWidth", 1);
  await tela.push("Add Site");
  expect(await tela.yaml()).toBe(`${service}    site:\n      type: acme.Site\n`);
  await expect(tela.problems).toHaveCount(0);
});

test("a parent's nodes are dimmed, and lead to the parent's file", async ({ tela, page }) => {
  const nodes = "topology_template:\n  node_templates:\n";
  await tela.open({
    "addon.yaml": `${HEAD}metadata: { parents: base.yaml }\n${nodes}    agent: { type: SoftwareComponent, requirements: [host: box] }\n`,
    "base.yaml": `${HEAD}${nodes}    box: { type: Compute }\n`,
  });
  await expect(tela.node("box")).toHaveClass(/inherited/);
  await expect(tela.node("agent")).not.toHaveClass(/inherited/);
  await tela.select("box");
  await tela.press("Delete");
  await expect(page.getByText("box comes from base.yaml; open that file to change it")).toBeVisible();
  await tela.push("Show Its definition");
  await expect(page.getByRole("textbox", { name: "YAML" })).toContainText("box: { type: Compute }");
});

test("another dialect is chosen from the menu, which writes the settings", async ({ tela }) => {
  await tela.open({
    "guard.yaml": `${HEAD}topology_template:\n  policies:\n    - night: { type: tosca.policies.Root, name: a }\n    - day: { type: tosca.policies.Root, name: b }\n`,
  });
  await expect(tela.errors).toHaveCount(2);
  await tela.menu("Read as Standard TOSCA", "ONAP");
  await expect(tela.problems).toHaveText([/guard.yaml:4only ONAP has name in a policy\s*Also at: guard.yaml:5/]);
  expect(String(unzip(await tela.exported("all files as they are"))["tela.yaml"])).toBe("tela: 1\ndialect: onap\n");
  await tela.menu("Read as ONAP", "Tell it from each file");
  await expect(tela.errors).toHaveCount(2);
});
