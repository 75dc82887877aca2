// Reads between nodes: the function builder, the data flow, and the style rules.

import { expect, test } from "./designer";

const JOBS = `tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Queue:
    derived_from: tosca.nodes.Root
    properties:
      port: { type: integer, default: 5672 }
    attributes:
      url: { type: string }
  Worker:
    derived_from: tosca.nodes.Root
    properties:
      source: { type: string, required: false }
topology_template:
  node_templates:
    queue:
      type: Queue
    worker:
      type: Worker
`;

test("the builder offers what fits and marks a race, which the flow shows and a fix ends", async ({ tela, page }) => {
  await tela.open({ "jobs.yaml": JOBS });
  await tela.select("worker");
  await tela.push("Use an input or a function for source");
  await expect(page.getByRole("option", { name: "queue › url" })).toContainText("too early without a dependency");
  await expect(page.getByRole("option", { name: "queue › port" })).toHaveCount(0);
  await tela.option("queue › url");
  await expect(tela.field("source")).toHaveText("queue › url");
  await expect(tela.problems).toHaveAttribute("data-rule", "attribute-read-too-early");

  await tela.push("Data flow");
  await expect(tela.shape("worker reads url of queue too early")).toHaveClass(/warning/);
  await tela.push("Add the dependency");
  await expect(tela.shape("worker reads url of queue")).not.toHaveClass(/warning/);
  await expect(tela.problems).toHaveCount(0);
  await tela.push("Data flow");
  await expect(tela.shape("worker reads url of queue")).toHaveCount(0);
  expect(await tela.yaml()).toBe(`${JOBS}      properties:
        source: { get_attribute: [queue, url] }
      requirements:
        - dependency: queue
`);
});

test("a string is joined from parts, one of which becomes an input", async ({ tela }) => {
  await tela.open({ "jobs.yaml": JOBS });
  await tela.select("worker");
  await tela.fill("source", "amqp://queue:");
  await tela.push("Use an input or a function for source");
  await tela.option("Join several parts");
  await tela.push("Use an input or a function for source 2");
  await tela.option("queue › port");
  await expect(tela.inspector.getByText("= amqp://queue:5672")).toBeVisible();
  await tela.push("Use an input or a function for source 1");
  await tela.option("Turn into an input");
  const yaml = await tela.yaml();
  expect(yaml).toContain("source: { concat: [{ get_input: source }, { get_property: [queue, port] }] }\n");
  expect(yaml).toContain("  inputs:\n    source:\n      type: string\n      default: 'amqp://queue:'\n");
  await expect(tela.problems).toHaveCount(0);
});

test("the strict switch adds the style rules with their fixes, and is kept", async ({ tela, page }) => {
  await tela.menu("New", "Scripts, groups and policies");
  await expect(tela.problems).toHaveCount(0);
  await page.getByRole("switch", { name: "Strict" }).check();
  await tela.settle();
  await tela.visit();
  await expect(page.locator("[data-rule=attribute-in-property]")).toHaveCount(1);
  await expect(page.locator("[data-rule=reference-by-name]")).toHaveCount(2);
  await tela.button("Write the path from SELF").last().click();
  await tela.settle();
  expect(await tela.yaml()).toContain(
    "ADDRESS: { $get_attribute: [SELF, RELATIONSHIP, host, TARGET, private_address] }",
  );
  await page.getByRole("switch", { name: "Strict" }).uncheck();
  await expect(tela.problems).toHaveCount(0);
});

test("F2 renames an input and an output", async ({ tela, page }) => {
  for (const [old, name] of [
    ["database_port", "port"],
    ["address", "url"],
  ] as const) {
    await tela.inspector.getByRole("group", { name: old, exact: true }).getByRole("button").first().focus();
    await tela.press("F2");
    await page.keyboard.type(name);
    await tela.press("Enter");
  }
  const yaml = await tela.yaml();
  expect(yaml).not.toContain("database_port");
  expect(yaml).toContain("port: { $get_input: port }");
  expect(yaml).toContain("  outputs:\n    url:\n");
});
