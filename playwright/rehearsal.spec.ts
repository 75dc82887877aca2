// The Rehearse mode.

import { type Designer, expect, test } from "./designer";

test("marks decide the outcomes, and each outcome says why", async ({ tela, page }) => {
  await tela.menu("New", "Scripts, groups and policies");
  await tela.push("Rehearse");
  await expect(tela.shape("worker: applied")).toBeVisible();
  await tela.mark("queue", "Changed");
  await expect(page.getByLabel("What to rehearse")).toHaveValue("An update");
  await expect(tela.shape("worker: refreshed")).toBeVisible();
  await expect(tela.shape("worker_vm: unchanged")).toBeVisible();
  await tela.mark("worker", "Failing on refresh");
  await expect(tela.why).toHaveText([
    "worker fails, because it subscribes to queue, and its refresh is set to fail.",
    "queue is applied, because it is marked as changed.",
  ]);
  await expect(tela.shape("worker › dependency → queue")).toHaveClass(/cause/);
  await tela.mark("queue", "Unscheduled");
  await expect(tela.shape("queue: skipped")).toBeVisible();
  await expect(tela.shape("worker: unchanged")).toBeVisible();
  await tela.push("Clear all marks");
  await expect(tela.shape("queue: unchanged")).toBeVisible();
});

test("the plan is stepped through, scrubbed and played", async ({ tela, page }) => {
  await tela.menu("New", "Scripts, groups and policies");
  await tela.push("Rehearse");
  const plan = page.getByRole("tabpanel", { name: "Plan" });
  await expect(plan).toContainText("Longest chain: queue_vm → queue → worker");
  await expect(plan.getByRole("button", { name: "queue start" })).toContainText("scripts/start-queue.sh");
  await tela.push("Step on");
  await expect(tela.shape("queue_vm: create")).toBeVisible();
  await expect(tela.shape("worker_vm: create")).toBeVisible();
  await page.getByRole("slider", { name: "Round" }).fill("6");
  await expect(tela.shape("queue_vm: applied")).toBeVisible();
  await expect(tela.shape("queue: start")).toBeVisible();
  await expect(tela.shape("worker: waiting")).toBeVisible();
  await tela.push("Play");
  await expect(tela.shape("worker: applied")).toBeVisible();
  await expect(tela.button("Play")).toBeVisible();
  await tela.rehearse("A removal");
  await expect(plan.getByRole("button").first()).toHaveText("worker stop");
});

test("my edits are found through an input, with what was added and removed", async ({ tela }) => {
  await tela.unfold("database_port");
  await tela.fill("database_port default", "6432");
  await tela.rename("balancer", "proxy");
  await tela.push("Rehearse");
  await tela.rehearse("My edits");
  for (const flag of ["postgres: applied", "proxy: added", "balancer: removed", "nginx: unchanged"]) {
    await expect(tela.shape(flag)).toBeVisible();
  }
  await tela.select("orders");
  await expect(tela.why).toHaveText(["orders is applied, because port changed."]);
  await tela.push("Design");
  expect(await tela.nodeNames()).not.toContain("balancer");
});

test("an abstract node fails with its part", async ({ tela, page }) => {
  await tela.menu("New", "Abstract node");
  await tela.push("Rehearse");
  await page.getByRole("region", { name: "All outcomes" }).getByRole("button", { name: "search_engine" }).click();
  await tela.press("x");
  await tela.select("gateway");
  await expect(tela.why).toHaveText([
    /gateway is skipped/,
    /search fails, because its part search_engine failed/,
    /set to fail/,
  ]);
});

test("the plan becomes a workflow, which is drawn and rehearsed, and a dead step is reported", async ({
  tela,
  page,
}) => {
  await tela.push("Rehearse");
  await tela.push("Write as a workflow");
  await tela.push("Try it");
  await tela.mark("deploy_postgres", "Failing");
  await expect(tela.shape("deploy_nginx: done")).toBeVisible();
  await expect(tela.shape("deploy_storefront: skipped")).toBeVisible();
  const yaml = await tela.yaml();
  expect(yaml).toContain("            - call_operation: Standard.start\n");

  await tela.open({ "loop.yaml": yaml.replace("on_success: [deploy_balancer]", "on_success: [deploy_orders]") });
  await expect(page.locator("[data-rule=unreachable-step]")).toContainText("deploy_orders can never run");
});

test("a cycle is shown as one", async ({ tela, page }) => {
  const yaml = await tela.yaml();
  await tela.open({ "knot.yaml": yaml.replace("- host: data_vm", "- host: data_vm\n        - dependency: orders") });
  await tela.push("Rehearse");
  await expect(page.getByText("A cycle: orders → postgres → orders.")).toBeVisible();
  await tela.select("orders");
  await expect(tela.canvas.locator(".cause")).toHaveCount(2);
});

const PARTS = `tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Part: { derived_from: tosca.nodes.SoftwareComponent }
  Licensed:
    derived_from: Part
    interfaces: { Standard: { operations: { create: { inputs: { key: { type: string } } } } } }
relationship_types:
  Joins:
    derived_from: tosca.relationships.DependsOn
    interfaces: { Configure: { operations: { add_target: join.sh } } }
topology_template:
  node_templates:
    vm: { type: Compute }
    db: { type: Part, requirements: [host: vm] }
    cache: { type: Licensed, requirements: [host: vm] }
    app:
      type: Part
      requirements:
        - host: vm
        - dependency: { node: db, relationship: Joins }
        - dependency: cache
`;

async function writeWorkflow(tela: Designer, unscheduled?: string): Promise<void> {
  await tela.open({ "parts.yaml": PARTS });
  await tela.push("Rehearse");
  if (unscheduled) await tela.mark(unscheduled, "Unscheduled");
  await tela.push("Write as a workflow");
}

test("in a written workflow, a failure does not stop a node that only shares the host", async ({ tela }) => {
  await writeWorkflow(tela);
  await tela.push("Try it");
  for (const [failing, other] of [
    ["db", "cache"],
    ["cache", "db"],
  ]) {
    await tela.mark(`deploy_${failing}`, "Failing");
    await expect(tela.shape(`deploy_${other}: done`)).toBeVisible();
    await expect(tela.shape("deploy_app: skipped")).toBeVisible();
    await tela.push("Clear all marks");
  }
});

test("a written workflow leaves out what is unscheduled, and asks for the inputs of operations", async ({ tela }) => {
  await writeWorkflow(tela, "db");
  await expect(
    tela.page.getByText("Added the workflow deploy, without db and app. It asks for cache_key"),
  ).toBeVisible();
  await expect(tela.errors).toHaveCount(0);
  const yaml = await tela.yaml();
  expect(yaml).toContain("key: { get_input: cache_key }");
  expect(yaml).not.toMatch(/deploy_(db|app)/);
});

test("a step on a deleted node fails", async ({ tela }) => {
  await writeWorkflow(tela);
  await tela.push("Design");
  await tela.select("cache");
  await tela.press("Delete");
  await tela.push("Rehearse");
  await tela.rehearse("The workflow deploy");
  await tela.select("deploy_cache");
  await expect(tela.why).toHaveText([/deploy_cache fails, because there is no node or group cache/]);
});

test("the step on a deleted dependency goes, and does not turn to the other dependency", async ({ tela }) => {
  await writeWorkflow(tela);
  await tela.push("Design");
  await tela.click(await tela.on("app › dependency → db"));
  await tela.press("Delete");
  await expect(tela.page.getByText("Removed the step app_dependency_add_target from the workflow")).toBeVisible();
  expect(await tela.yaml()).not.toContain("target_relationship");
});

test("a renamed node keeps its mark", async ({ tela }) => {
  await tela.push("Rehearse");
  await tela.mark("postgres", "Failing");
  await tela.push("Design");
  await tela.rename("postgres", "engine");
  await tela.push("Rehearse");
  await expect(tela.shape("engine: failed")).toBeVisible();
});

test("a reload keeps what my edits are counted from", async ({ tela, page }) => {
  await tela.unfold("database_port");
  await tela.fill("database_port default", "6432");
  for (let reloads = 0; reloads < 2; reloads++) {
    await page.reload();
    await tela.settle();
  }
  await tela.push("Rehearse");
  await tela.rehearse("My edits");
  await expect(tela.shape("postgres: applied")).toBeVisible();
  await expect(tela.shape("nginx: unchanged")).toBeVisible();
});

test("a reload keeps the way out of an implementation", async ({ tela, page }) => {
  await tela.menu("New", "Abstract node");
  await tela.enter("search");
  await page.reload();
  await tela.settle();
  await expect(tela.shape("The property index_name is mapped to index = articles")).toBeVisible();
  await tela.push("portal.yaml");
  await expect(tela.node("search")).toBeVisible();
});
