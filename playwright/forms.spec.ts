// The inspector.

import { expect, test } from "./designer";

const TYPED = `tosca_definitions_version: tosca_2_0
data_types:
  Route:
    properties:
      path: { type: string }
      secure: { type: boolean, default: true }
node_types:
  Proxy:
    properties:
      mode: { type: string, default: fast, validation: { $valid_values: [$value, [fast, safe]] } }
      workers: { type: integer, default: 4 }
      routes: { type: list, entry_schema: Route, required: false }
      labels: { type: map, entry_schema: string, required: false }
service_template:
  node_templates:
    proxy:
      type: Proxy
`;

test("forms follow the type, and defaults are shown but not written", async ({ tela, page }) => {
  await tela.open({ "proxy.yaml": TYPED });
  await tela.select("proxy");
  await expect(tela.field("workers")).toHaveAttribute("placeholder", "4");
  await tela.choose("mode", "safe");
  await tela.button("Fill in routes").click();
  await tela.button("Fill in routes 1").click();
  await tela.fill("routes 1 path", "/a: b");
  await tela.field("routes 1 secure").uncheck();
  await tela.button("Fill in labels").click();
  await tela.button("Add to labels").click();
  await page.keyboard.type("tier");
  await tela.press("Enter");
  await tela.fill("labels tier", "yes");
  await tela.field("substitute").check();
  await tela.fill("description", "The way in.");
  await tela.button("Add to metadata").click();
  await page.keyboard.type("owner");
  await tela.press("Enter");
  await tela.fill("metadata owner", "edge team");
  expect(await tela.yaml()).toBe(`${TYPED}      description: The way in.
      metadata:
        owner: edge team
      directives: [substitute]
      properties:
        mode: safe
        routes:
          - path: '/a: b'
            secure: false
        labels:
          tier: 'yes'
`);

  for (const name of [
    "Clear mode",
    "Clear routes",
    "Remove labels tier",
    "Clear description",
    "Remove metadata owner",
  ]) {
    await tela.button(name).click();
    await tela.settle();
  }
  await tela.field("substitute").uncheck();
  expect(await tela.yaml()).toBe(TYPED);
});

test("tabbing from field to field loses neither the focus nor the typing", async ({ tela, page }) => {
  await tela.select("orders");
  await tela.field("user").fill("shop");
  await tela.field("password").focus();
  await page.keyboard.type("half");
  await tela.settle();
  await page.keyboard.type(" done");
  expect(await tela.yaml()).toContain("user: shop\n        password: half done\n");
});

test("inputs and outputs are made, renamed and bound", async ({ tela, page }) => {
  await tela.button("Add to Inputs").click();
  await page.keyboard.type("root");
  await tela.press("Enter");
  await tela.fill("root default", "/");
  await tela.button("Add to Outputs").click();
  await page.keyboard.type("data");
  await tela.press("Enter");
  await tela.button("Use an input or a function for data value").click();
  await tela.option("data_vm › private_address");

  await tela.select("storefront");
  await tela.button("Use an input or a function for context_root").click();
  await expect(page.getByRole("listbox").getByRole("option")).toContainText([
    "input: root",
    "Turn into an input",
    "Join several parts",
    "Write a function or YAML",
  ]);
  await tela.option("input: root");
  await tela.select("web_vm");
  await tela.button("Use an input or a function for host mem_size").click();
  await tela.option("Turn into an input");
  await expect(tela.field("host mem_size")).toHaveText("input: mem_size");

  await tela.click({ x: 900, y: 600 });
  await tela.unfold("root");
  await tela.fill("root name", "path");
  const yaml = await tela.yaml();
  expect(yaml).toContain(
    "    path:\n      type: string\n      default: /\n    mem_size:\n      type: scalar-unit.size\n      default: 4 GB\n",
  );
  expect(yaml).toContain("context_root: { $get_input: path }\n");
  expect(yaml).toContain("mem_size: { $get_input: mem_size } # comments like this one survive every edit\n");
  expect(yaml).toContain("    data:\n      value: { $get_attribute: [data_vm, private_address] }\n");
  await expect(tela.problems).toHaveCount(0);
});

test("any function can be written, and it stays a function", async ({ tela, page }) => {
  await tela.select("orders");
  await tela.button("Use an input or a function for name").click();
  await tela.option("Write a function or YAML");
  await page.keyboard.type("$concat: [a, b]");
  await tela.press("Enter");
  expect(await tela.yaml()).toContain("name: { $concat: [a, b] }\n");
});

test("an edit of a shared value asks how far it should reach", async ({ tela }) => {
  const text = `${TYPED}      properties: &shared\n        workers: 1\n    twin:\n      type: Proxy\n      properties: *shared\n`;
  await tela.open({ "twins.yaml": text });
  await tela.select("twin");
  await tela.fill("workers", "2");
  await tela.button("Change it for all").click();
  expect(await tela.yaml()).toBe(text.replace("workers: 1", "workers: 2"));
  await tela.fill("workers", "3");
  await tela.button("Only here").click();
  expect(await tela.yaml()).toBe(text.replace("workers: 1", "workers: 2").replace(" *shared", "\n        workers: 3"));
});

test("the focus stays in the form through a rename and when its control goes", async ({ tela, page }) => {
  await tela.select("orders");
  await tela.field("Name").fill("sales");
  await tela.field("user").click();
  await tela.settle();
  await page.keyboard.type("alice");
  await tela.press("Enter");
  await tela.button("Clear port").press("Enter");
  await tela.settle();
  await expect(tela.inspector.locator(":focus")).toHaveCount(1);
  await tela.button("Clear user").focus();
  await tela.press("Backspace");
  await expect(tela.node("sales")).toBeVisible();
  expect(await tela.yaml()).toContain("        name: orders\n        user: alice\n");
});

test("YAML that is refused stays in its box to be corrected", async ({ tela, page }) => {
  await tela.select("orders");
  await tela.button("Use an input or a function for name").click();
  await tela.option("Write a function or YAML");
  await page.keyboard.type("$concat: [a, b");
  await tela.press("Enter");
  await expect(page.getByRole("alert")).toContainText("Invalid YAML");
  await page.keyboard.type("]");
  await tela.press("Enter");
  await expect(tela.inspector.locator("output").first()).toHaveText("= ab");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a folded description stays folded", async ({ tela }) => {
  const text = "tosca_definitions_version: tosca_2_0\ndescription: >\n    Two\n    lines.\n";
  await tela.open({ "folded.yaml": text });
  await expect(tela.field("description")).toHaveValue("Two lines.\n");
  await tela.fill("description", "One line.\n");
  expect(await tela.yaml()).toBe(text.replace("Two\n    lines", "One line"));
  await tela.fill("description", "No break.");
  expect(await tela.yaml()).toBe(text.replace(">\n    Two\n    lines", ">-\n    No break"));
});

test("a long list of targets is cut short, and the rest are found by a search", async ({ tela }) => {
  const machines = Array.from({ length: 70 }, (_, index) => `    vm${index}: { type: Compute }\n`).join("");
  const text = `tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template:\n  node_templates:\n    web: { type: WebServer }\n`;
  await tela.open({ "many.yaml": text + machines });
  await tela.press("Control+k");
  await tela.page.keyboard.type("web");
  await tela.press("Enter");
  await expect(tela.field("host").last().getByRole("option")).toHaveCount(52);
  await tela.choose("host", "Search all nodes that fit…");
  await tela.page.keyboard.type("vm69");
  await tela.press("Enter");
  expect(await tela.yaml()).toContain("host: vm69");
});
