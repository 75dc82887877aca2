// Substitution mappings.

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
  await tela.drag(tela.port("web_vm", "dependency"), tela.shape("Outer requirement dependency"));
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
  expect(await tela.yaml()).toContain(
    "    properties:\n      port: [cpus]\n    requirements:\n      dependency: [server, dependency]\n",
  );
});

test("the abstract starter shows its boundary, and its other files", async ({ tela, page }) => {
  await page.getByRole("button", { name: "Abstract service with an implementation" }).click();
  await expect(tela.shape("api mapped to query_api")).toHaveCount(1);
  await expect(tela.shape("host mapped to engine")).toHaveCount(1);
  await tela.tab("Files");
  await tela.button("portal.yaml").click();
  await expect(tela.node("search").getByRole("img", { name: "Another service implements this node" })).toBeVisible();
});
