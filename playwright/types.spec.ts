// Defining types in forms, and the job that starts with one.

import { type Designer, expect, test } from "./designer";

async function place(tela: Designer, type: string, name: string): Promise<void> {
  await tela.push(`Add ${type}`);
  await tela.fill("Name", name);
}

test("a service with two implementations is built from an empty project, without typing YAML", async ({
  tela,
  page,
}) => {
  test.slow();
  await tela.menu("New", "Empty TOSCA 2.0 project");
  await tela.defineType("Node type", "Shop");
  await tela.add("Properties", "title");
  await tela.add("Properties", "durable");
  await tela.choose("durable type", "boolean");
  await tela.add("Capabilities", "endpoint");
  await tela.choose("endpoint type", "Endpoint");
  await tela.add("Requirements", "host");
  await expect(page.getByRole("status")).toContainText("Shop now derives from SoftwareComponent");
  await tela.choose("host targets", "exactly one");

  await place(tela, "Compute", "machine");
  for (const name of ["books", "demo"]) {
    await place(tela, "Shop", name);
    await tela.fill("title", name);
    await tela.choose("durable", String(name === "books"));
    await tela.drag(await tela.optionalPort(name, "host"), tela.node("machine"));
  }

  for (const [shop, isDurable] of [
    ["books", true],
    ["demo", false],
  ] as const) {
    await tela.select(shop);
    await tela.node(shop).click({ button: "right" });
    await page.getByRole("menuitem", { name: "New implementation" }).click();
    await tela.settle();
    await tela.unfold("only for nodes where");
    await tela.choose("only for nodes where add a condition", "durable");
    await tela.field("only for nodes where durable value").setChecked(isDurable);

    await place(tela, "WebServer", "server");
    await place(tela, "WebApplication", "app");
    await tela.choose("host", "server");
    await tela.push("Use an input or a function for context_root");
    await tela.option("input: title");
    if (isDurable) {
      await place(tela, "DBMS", "dbms");
      await place(tela, "Database", "data");
      await tela.fill("name", "orders");
      await tela.fill("port", "5432");
      await tela.choose("host", "dbms");
    }
    await tela.push("Arrange");
    await tela.drag(tela.shape("Outer capability endpoint"), tela.node("app"));
    for (const node of isDurable ? ["server", "dbms"] : ["server"])
      await tela.drag(await tela.optionalPort(node, "host"), tela.shape("Outer requirement host"));
    await expect(tela.problems).toHaveCount(0);
    await tela.push("service.yaml");
  }

  await expect(tela.node("books").getByRole("img", { name: "Implemented by shop.yaml" })).toBeVisible();
  await expect(tela.node("demo").getByRole("img", { name: "Implemented by shop-2.yaml" })).toBeVisible();
  const flat = await tela.exported("Download the flattened service");
  await tela.tab("Files");
  await tela.pick(() => tela.push("Add files…"), { "flat.yaml": flat });
  await tela.push("flat.yaml");
  expect((await tela.nodeNames()).sort().join(" ")).toBe(
    "books_app books_data books_dbms books_server demo_app demo_server machine",
  );
  for (const node of ["books_server", "books_dbms", "demo_server"])
    await expect(tela.shape(`${node} › host → machine`)).toHaveCount(1);
  await expect(tela.problems).toHaveCount(0);
  expect(flat.toString()).toContain("context_root: demo");
});

const TYPES = `tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  # The shop itself.
  Shop:
    derived_from: tosca.nodes.WebApplication
    properties:
      size: { type: integer, default: 0 }  # shelves
  Kiosk:
    derived_from: Shop
`;

const SERVICE = `tosca_definitions_version: tosca_simple_yaml_1_3
imports: [types.yaml]
topology_template:
  node_templates:
    shop:
      type: Shop
      properties:
        context_root: /shop
        size: 3
`;

test("a file of types opens on their tree, where a type is constrained, renamed and followed to its uses", async ({
  tela,
}) => {
  await tela.open({ "service.yaml": SERVICE, "types.yaml": TYPES });
  await tela.tab("Files");
  await tela.push("types.yaml");
  await expect(tela.canvas).toBeHidden();
  await expect(tela.type("tosca.nodes.WebApplication")).toBeVisible();
  await expect(tela.type("tosca.nodes.Compute")).toHaveCount(0);
  await tela.type("Kiosk").click();
  await expect(tela.inspector.getByRole("group", { name: "Inherited" })).toContainText("integer = 0");
  await tela.press("ArrowUp");

  await tela.unfold("size");
  await tela.unfold("size constraints");
  await tela.choose("size constraints constraint", "at least");
  await expect(tela.inspector).toContainText("size is 0, but must be at least 1");
  await tela.fill("size default", "2");
  await tela.fill("size name", "shelves");
  await tela.fill("Name", "Store");
  expect(await tela.yaml()).toBe(
    TYPES.replaceAll("Shop", "Store").replace(
      "size: { type: integer, default: 0 }",
      "shelves: { type: integer, default: 2, constraints: [{ greater_or_equal: 1 }] }",
    ),
  );

  await tela.push("Show service.yaml:6");
  await expect(tela.node("shop")).toBeVisible();
  expect(await tela.yaml()).toBe(SERVICE.replace("Shop", "Store").replace("size", "shelves"));
  await expect(tela.problems).toHaveCount(0);
});

test("changing a node's type lists what no longer fits, and its form leads to the type", async ({ tela, page }) => {
  await tela.open({ "service.yaml": SERVICE, "types.yaml": TYPES });
  await tela.select("shop");
  await tela.push("Change type…");
  await tela.option("WebApplication");
  await expect(page.getByRole("status")).toContainText("Removed what does not fit: the property size.");
  expect(await tela.yaml()).toBe(
    SERVICE.replace("Shop", "tosca.nodes.WebApplication").replace("        size: 3\n", ""),
  );

  await tela.push("tosca.nodes.WebApplication");
  await expect(tela.inspector).toContainText("It is built in.");
  await tela.push("Derive a type…");
  await tela.answer("Blog");
  await expect(tela.type("Blog")).toHaveAttribute("aria-current", "true");
  expect(await tela.yaml()).toContain("  Blog:\n    derived_from: tosca.nodes.WebApplication\n");
});

test("an upgrade shows its changes and notes first, and is one step for all the files", async ({ tela, page }) => {
  await tela.open({ "service.yaml": SERVICE.replace("imports", "namespace: urn:shop\nimports"), "types.yaml": TYPES });
  const [before, layout] = [await tela.yaml(), await tela.layout()];
  await tela.push("Upgrade to TOSCA 2.0…");
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText(
    "This rewrites 2 files, with comments and positions kept. The result has no errors.",
  );
  await expect(dialog.getByRole("listitem")).toHaveText(/service.yaml:2.*namespace.*is kept under metadata/);
  await dialog.getByLabel("File").selectOption("types.yaml");
  await expect(dialog.getByRole("insertion").last()).toHaveText("derived_from: simple:WebApplication");
  await tela.push("Cancel");
  expect(await tela.yaml()).toBe(before);

  await tela.push("Upgrade to TOSCA 2.0…");
  await tela.press("Enter");
  expect(await tela.yaml()).toContain("service_template:");
  expect(await tela.layout()).toEqual(layout);
  await expect(tela.problems).toHaveCount(0);
  await expect(tela.button("Upgrade to TOSCA 2.0…")).toHaveCount(0);
  await tela.push("Undo");
  expect(await tela.yaml()).toBe(before);
});

test("an upgrade that changes the meaning says where, and Enter does not accept it", async ({ tela, page }) => {
  const before = `tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    net:
      type: tosca.nodes.network.Network
      interfaces:
        Standard:
          operations:
            create:
              implementation: { primary: create.sh, timeout: 60 }
`;
  await tela.open({ "service.yaml": before });
  await tela.push("Upgrade to TOSCA 2.0…");
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("As 2.0, this project would not mean the same.");
  await expect(dialog.getByRole("listitem")).toHaveText([
    /service.yaml:10.*timeout.*has no effect/,
    /service.yaml:4.*dhcp_enabled: true/,
  ]);
  await tela.press("Enter");
  expect(await tela.yaml()).toBe(before);

  await tela.push("Upgrade to TOSCA 2.0…");
  await tela.push("Upgrade anyway");
  expect(await tela.yaml()).toContain("dhcp_enabled: true");
});
