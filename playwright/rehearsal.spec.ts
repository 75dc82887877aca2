// The Rehearse mode.

import { expect, test } from "./designer";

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
  await tela.rehearse("The workflow deploy");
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
