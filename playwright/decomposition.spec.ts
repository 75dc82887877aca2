// Abstract nodes: matching, entering, extracting and flattening.

import { readFile } from "node:fs/promises";
import { Designer, expect, test } from "./designer";

const crumbs = (tela: Designer) => tela.page.getByRole("navigation", { name: "Where you are" });

test("an abstract node picks its implementation by a filter, and is entered with its values", async ({ tela }) => {
  await tela.menu("New", "Abstract node with two implementations");
  await tela.select("search");
  await expect(tela.candidate("search-as-a-service.yaml")).toContainText(
    "documents is 50000, but the filter wants greater_than: 1000000",
  );
  await tela.enter("search");
  await expect(crumbs(tela)).toContainText("search-on-one-host.yaml");
  await expect(tela.shape("The property index_name is mapped to index = articles")).toBeVisible();
  await tela.select("index");
  await expect(tela.inspector.getByText("= articles")).toBeVisible();

  await tela.push("portal.yaml");
  await tela.fill("documents", "2000000");
  await expect(tela.shape("Implemented by search-as-a-service.yaml")).toBeVisible();
  await tela.canvas.focus();
  await tela.press("Control+ArrowDown");
  expect(await tela.nodeNames()).toEqual(["query_api", "web_server", "index"]);
});

test("where several match, the choice is kept and travels in a link", async ({ tela, browser }) => {
  await tela.menu("New", "Abstract node with two implementations");
  await tela.select("search");
  await tela.push("New implementation");
  await expect(tela.shape("The property documents is mapped to documents = 50000")).toBeVisible();
  await tela.press("Control+ArrowUp");
  await expect(tela.shape("2 implementations match")).toBeVisible();

  await tela.push("Flatten");
  await expect(tela.page.getByRole("alert")).toContainText(
    "search could be implemented by search-on-one-host.yaml or search_application.yaml, and none is chosen",
  );
  await tela.enter("search");
  await tela.option("search-on-one-host.yaml");
  await tela.settle();
  await tela.press("Control+ArrowUp");
  const colleague = await Designer.inCleanBrowser(browser, await tela.link());
  await expect(colleague.shape("Implemented by search-on-one-host.yaml")).toBeVisible();
});

test("a node with no implementation gets its file, and a filter is made in the form", async ({ tela }) => {
  await tela.open({
    "main.yaml": `tosca_definitions_version: tosca_2_0
node_types:
  Shop:
    properties:
      durable: { type: boolean }
service_template:
  node_templates:
    shop: { type: Shop, directives: [substitute], properties: { durable: true } }
`,
  });
  await tela.enter("shop");
  await tela.option("New implementation");
  await tela.unfold("only for nodes where");
  await tela.choose("only for nodes where add a condition", "durable");
  expect(await tela.yaml()).toContain(
    "    substitution_filter:\n      $equal: [{ $get_property: [SELF, durable] }, false]\n",
  );

  // Its own type inside it would never end.
  await tela.field("only for nodes where durable value").check();
  await tela.canvas.focus();
  await tela.press("a");
  await tela.option("Shop");
  await tela.choose("durable", "true");
  await tela.field("substitute").check();
  await expect(tela.problems).toContainText(["the substitution of shop never ends"]);
  await tela.enter("shop");
  await expect(crumbs(tela).getByRole("button", { name: /^shop/ })).toHaveCount(2);
});

test("extracting is one step, and flattening shows the nodes again", async ({ tela, page }) => {
  await tela.push("Dismiss");
  const [before, layout] = [await tela.yaml(), await tela.layout()];
  await tela.select("orders");
  await tela.node("postgres").click({ modifiers: ["Shift"] });
  await tela.push("Extract as service…");
  await page.keyboard.type("store");
  await tela.press("Enter");
  expect(await tela.nodeNames()).not.toContain("orders");
  await expect(tela.shape("store › host → data_vm")).toHaveCount(1);
  await expect(tela.problems).toHaveCount(0);
  await tela.enter("store");
  expect(await tela.layout()).toEqual({ orders: layout.orders, postgres: layout.postgres });
  await expect(tela.problems).toHaveCount(0);
  await tela.press("Control+ArrowUp");

  await tela.push("Flatten");
  await expect(tela.shape("store_postgres › host → data_vm")).toHaveCount(1);
  await tela.select("store_orders");
  await tela.press("Delete");
  const flat = await tela.yaml();
  expect(flat).toContain("store_orders:");
  await tela.push("Back to the design");
  const download = page.waitForEvent("download");
  await tela.menu("Export", "Download the flattened service");
  expect(await readFile(await (await download).path(), "utf8")).toBe(flat);

  await tela.push("Undo");
  expect(await tela.yaml()).toBe(before);
  await tela.tab("Files");
  await expect(tela.button("store.yaml")).toHaveCount(0);
});

test("a preview is not saved unless it is kept", async ({ tela, page }) => {
  await tela.menu("New", "Abstract node with two implementations");
  await tela.push("Flatten");
  await tela.push("Arrange");
  await page.reload();
  await tela.settle();
  expect(await tela.nodeNames()).toEqual(["gateway", "search", "machine"]);
  await tela.push("Flatten");
  await tela.push("Keep as a file");
  await tela.rename("search_engine", "engine");
  await page.reload();
  await tela.settle();
  await expect(crumbs(tela)).toContainText("portal-flat.yaml");
  await expect(tela.node("engine")).toBeVisible();
});

test("a downloaded flattened service opens on its own", async ({ tela }) => {
  await tela.push("Dismiss");
  await tela.select("orders");
  await tela.node("postgres").click({ modifiers: ["Shift"] });
  await tela.push("Extract as service…");
  await tela.answer("store");
  const flat = await tela.exported("Download the flattened service");
  expect(flat.toString()).not.toContain("store-types.yaml");
  await tela.open({ "flat.yaml": flat });
  await expect(tela.node("store_orders")).toBeVisible();
  await expect(tela.problems).toHaveCount(0);
});

test("what extracting and flattening would change is shown first", async ({ tela, page }) => {
  const head = "tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template:\n";
  const main = `${head}  node_templates:
    a: { type: Compute }
    b: { type: Compute }
    db: { type: DBMS, directives: [substitute], requirements: [host: a] }
  groups:
    all: { type: tosca.groups.Root, members: [a, db] }
  workflows:
    go: { steps: { one: { target: all, activities: [call_operation: Standard.start] } } }
`;
  const inner = `${head}  substitution_mappings: { node_type: DBMS, interfaces: { Standard: { start: up } } }
  node_templates: { vm: { type: Compute } }
  workflows: { up: { steps: { one: { target: vm, activities: [set_state: started] } } } }
`;
  await tela.open({ "main.yaml": main, "db.yaml": inner });
  await tela.menu("Export", "Download the flattened service");
  const preview = page.getByRole("region", { name: "Flattened preview" });
  await expect(preview).toContainText("main.yaml:10");
  await expect(preview).toContainText("The workflow go would lose");
  await tela.push("Back to the design");

  const extract = async () => {
    await tela.select("a");
    await tela.node("b").click({ modifiers: ["Shift"] });
    await tela.push("Extract as service…");
    await tela.answer("machines");
    await expect(page.getByRole("dialog", { name: "This would change the service" })).toContainText(
      "In the group all, members would change from [a, db] to [a, b, db].",
    );
  };
  await extract();
  await tela.push("Cancel");
  expect(await tela.yaml()).toBe(main);
  await extract();
  await tela.push("Do it anyway");
  await expect(tela.node("machines")).toBeVisible();
});

test("the steps of a workflow go with the node that is extracted", async ({ tela, page }) => {
  await tela.menu("New", "Wiki in TOSCA 1.3");
  await tela.push("Rehearse");
  await tela.push("Write as a workflow");
  await tela.push("Design");
  await tela.select("pages");
  await tela.press("Control+e");
  await tela.answer("content");
  await expect(tela.node("content")).toBeVisible();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(tela.errors).toHaveCount(0);
  expect(await tela.yaml()).toContain("call_operation: Steps.deploy_pages");
});
