// Substitution mappings, exposing, and what is left to deployment.

import { expect, test } from "./designer";

test("a service is made to implement a node type by dragging and choosing", async ({ tela, page }) => {
  await tela.choose("implements", "Database");
  await tela.press("Escape");
  await tela.button("Dismiss").click();
  await tela.button("Fit").click();
  await tela.settle();
  await tela.drag(tela.shape("Outer capability database_endpoint"), tela.node("nginx"), async () => {
    await expect(page.getByRole("tooltip")).toHaveText("nginx has no capability that fits database_endpoint");
  });
  await tela.drag(tela.shape("Outer capability database_endpoint"), tela.node("orders"));
  await tela.drag(tela.shape("Outer requirement dependency"), tela.node("data_vm"));
  await tela.drag(await tela.optionalPort("web_vm", "dependency"), tela.shape("Outer requirement dependency"));
  await tela.choose("port", "database_port");
  await tela.choose("name", "New input");
  await tela.choose("state", "address");
  await expect(tela.problems).toHaveCount(0);
  expect(await tela.yaml()).toContain(`service_template:
  substitution_mappings:
    node_type: Database
    properties:
      port: database_port
      name: name
    attributes:
      state: address
    capabilities:
      database_endpoint: [orders, database_endpoint]
    requirements:
      - dependency: [[data_vm, dependency], [web_vm, dependency]]
`);

  await tela.click(await tela.on("database_endpoint mapped to orders"));
  await tela.press("Delete");
  expect(await tela.yaml()).not.toContain("database_endpoint");
});

test("a 1.3 file gets the notation of 1.3", async ({ tela }) => {
  await tela.menu("New", "Wiki in TOSCA 1.3");
  await tela.choose("implements", "tosca.nodes.DBMS");
  await tela.choose("port", "cpus");
  await tela.choose("dependency", "server › dependency");
  await expect(tela.inspector).toContainText("Mapping it to several, or to a selectable node, needs TOSCA 2.0.");
  expect(await tela.yaml()).toContain(
    "    properties:\n      port: [cpus]\n    requirements:\n      dependency: [server, dependency]\n",
  );
});

const TYPES = `tosca_definitions_version: tosca_2_0
imports:
  - profile: org.oasis-open.simple:2.0
node_types:
  Shop:
    derived_from: Root
    requirements:
      - backend: { capability: Node }
    interfaces:
      Standard:
        type: Lifecycle.Standard
`;

const SHOP = `tosca_definitions_version: tosca_2_0
imports:
  - types.yaml
service_template:
  substitution_mappings:
    node_type: Shop
  node_templates:
    app:
      type: WebApplication
      properties:
        context_root: /shop
    data:
      type: Database
      directives: [select]
`;

test("one press exposes a property, an attribute, a capability or a requirement", async ({ tela, page }) => {
  await tela.open({ "shop.yaml": SHOP, "types.yaml": TYPES });
  await tela.select("app");
  for (const part of ["context_root", "state", "app_endpoint"]) await tela.push(`Expose ${part}`);
  await tela.port("app", "host").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Expose host" }).click();

  await expect(tela.shape("The property context_root is mapped to context_root")).toBeVisible();
  await expect(tela.shape("The attribute state is mapped to state")).toBeVisible();
  await expect(tela.shape("host mapped to app")).toHaveCount(1);
  await expect(tela.button("Expose context_root")).toBeHidden();
  await expect(tela.problems).toHaveCount(0);
  expect(await tela.yaml()).toContain(`    properties:
      context_root: context_root
    attributes:
      state: state
    capabilities:
      app_endpoint: [app, app_endpoint]
    requirements:
      - host: [app, host]
  inputs:
    context_root:
      type: string
      default: /shop
`);
  await tela.tab("Files");
  await tela.push("types.yaml");
  expect(await tela.yaml()).toContain("    capabilities:\n      app_endpoint:\n        type: Endpoint\n");
});

test("a requirement lands on a selectable node, with a count, and an operation on a workflow", async ({ tela }) => {
  await tela.open({ "shop.yaml": SHOP, "types.yaml": TYPES });
  await tela.drag(tela.shape("Outer requirement backend"), tela.node("data"));
  await tela.fill("backend: count", "1");
  await tela.choose("backend: next", "app › dependency");
  await tela.unfold("Standard");
  await tela.choose("Standard create", "New workflow");
  await expect(tela.problems).toHaveCount(0);
  expect(await tela.yaml()).toContain(`    requirements:
      - [backend, 1]: data
      - backend: [app, dependency]
    interfaces:
      Standard:
        create: create
`);
});

test("a mapping straight to a node is fixed with one click, and an unfed input shows at the boundary", async ({
  tela,
}) => {
  const text = SHOP.replace(
    "Shop\n",
    "Database\n    properties:\n      name: [app, context_root]\n  inputs:\n    key: { type: string }\n",
  );
  await tela.open({ "shop.yaml": text, "types.yaml": TYPES });
  await expect(tela.shape("Nothing feeds the input key")).toBeVisible();
  await tela.push("Route it through an input");
  await expect(tela.problems).toHaveAttribute("data-rule", "unmapped-input");
  await tela.unfold("database_endpoint");
  await tela.choose("database_endpoint protocol", "key");
  await expect(tela.problems).toHaveCount(0);
  expect(await tela.yaml()).toContain("      name: name\n      [CAPABILITY, database_endpoint, protocol]: key\n");
});

test("a selectable node and a dangling requirement list what fits their filters", async ({ tela, page }) => {
  await tela.open({
    "main.yaml": `tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    small: { type: Compute, capabilities: { host: { properties: { mem_size: 1 GB } } } }
    large: { type: Compute, capabilities: { host: { properties: { mem_size: 8 GB } } } }
    found:
      type: Compute
      directives: [select]
    web:
      type: WebServer
`,
  });
  await tela.select("found");
  await tela.unfold("filter");
  await tela.choose("filter add a condition", "host › mem_size");
  await tela.choose("filter host › mem_size test", "is at least");
  await tela.fill("filter host › mem_size value", "4 GB");
  await expect(tela.candidate("small")).toContainText(
    "host › mem_size is 1 GB, but the filter wants greater_or_equal: 4 GB",
  );
  await expect(tela.candidate("large").getByRole("img", { name: "Matches" })).toBeVisible();

  await tela.select("web");
  await tela.fill("host occurrences", "[1, 1]");
  await tela.push("Choose small");
  await page.reload();
  await tela.settle();
  await tela.select("web");
  await expect(tela.button("Choose small")).toHaveAttribute("aria-pressed", "true");
  expect(await tela.yaml()).toContain(`      node_filter:
        capabilities:
          - host:
              properties:
                - mem_size: { greater_or_equal: 4 GB }
    web:
      type: WebServer
      requirements:
        - host:
            occurrences: [1, 1]
`);
});
