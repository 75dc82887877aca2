// The workflow editor: steps on the canvas, their forms, their positions, and rehearsing in place.

import AxeBuilder from "@axe-core/playwright";
import { Designer, expect, test } from "./designer";

const NODES = `tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm: { type: Compute }
    web: { type: WebServer, requirements: [host: vm] }
`;

const SERVICE = `${NODES}  workflows:
    upgrade:
      steps:
        halt:  # first
          target: web
          activities: [call_operation: Standard.stop]
          on_success: [web]
        web:
          target: web
          activities: [call_operation: Standard.configure]
          on_success: [resume]
        resume:
          target: web
          activities: [call_operation: Standard.start]
        alarm:
          target: web
          activities: [set_state: error]
`;

async function openUpgrade(tela: Designer): Promise<void> {
  await tela.open({ "main.yaml": SERVICE });
  await tela.push("Show upgrade");
  await expect.poll(() => tela.nodeNames()).toEqual(["halt", "web", "resume", "alarm"]);
}

test("a workflow is built from nothing with the palette, and each step is valid", async ({ tela, page }) => {
  await tela.open({ "main.yaml": NODES });
  await tela.press("w");
  await tela.option("New empty workflow…");
  await tela.answer("install");
  await expect(page.getByText("No steps yet")).toBeVisible();

  await tela.push("Add vm");
  await tela.push("Add web");
  await tela.push("Add web");
  await expect(tela.shape("create_vm › on_success → create_web")).toBeAttached();
  await expect(tela.shape("create_web › on_success → configure_web")).toBeAttached();
  await expect(tela.node("configure_web")).toBeInViewport({ ratio: 0.9 });
  await expect(page.getByText("No problems")).toBeVisible();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await tela.push("Back to the topology");
  expect(await tela.nodeNames()).toEqual(["vm", "web"]);
  await expect(tela.button("Show install")).toContainText("3 steps");
});

test("a workflow starts from the plan, and one undo removes it", async ({ tela, page }) => {
  await tela.open({ "main.yaml": NODES });
  await tela.push("Start from the plan");
  await expect(page.getByRole("region", { name: "Workflow" })).toContainText("deploy");
  expect((await tela.nodeNames()).length).toBeGreaterThan(1);
  await tela.push("Undo");
  expect(await tela.nodeNames()).toEqual(["vm", "web"]);
  expect(await tela.yaml()).toBe(NODES);
});

test("steps are connected, reordered, renamed and deleted on the canvas", async ({ tela, page }) => {
  await openUpgrade(tela);
  await tela.drag(await tela.optionalPort("resume", "on_failure"), tela.node("halt"), () =>
    expect(page.getByRole("tooltip")).toHaveClass(/refusal/),
  );
  await tela.drag(await tela.optionalPort("resume", "on_failure"), tela.node("alarm"));
  await expect(tela.shape("resume › on_failure → alarm")).toHaveClass(/failure/);

  await tela.select("web");
  await tela.press("PageUp");
  await expect(tela.shape("web › on_success → halt")).toBeAttached();
  await tela.press("PageDown");
  await tela.rename("web", "patch");
  await expect(tela.field("Name")).toHaveValue("patch");

  // The step had the name of a node, which must be left alone.
  await tela.select("patch");
  await tela.press("Delete");
  await expect(tela.shape("halt › on_success → resume")).toBeAttached();
  await tela.click(await tela.on("resume › on_failure → alarm"));
  await tela.press("Delete");
  expect(await tela.yaml()).toBe(SERVICE.replace(/ {10}on_success: \[web\][\s\S]*?configure\]\n/, ""));
});

test("a step is found by its name, and a line from it that is dropped on the canvas adds another", async ({ tela }) => {
  await openUpgrade(tela);
  await expect(tela.canvas).toBeFocused();
  await tela.command("halt");
  await expect(tela.field("Name")).toHaveValue("halt");
  const beside = await tela.centre(tela.node("resume"));
  await tela.drag(await tela.optionalPort("halt", "on_failure"), { x: beside.x + 230, y: beside.y });
  await tela.option("vm");
  await expect(tela.shape("halt › on_failure → create_vm")).toBeAttached();
});

test("forms edit a step and the workflow", async ({ tela, page }) => {
  await openUpgrade(tela);
  await tela.add("Inputs", "version");
  await tela.choose("add a precondition", "vm");
  await tela.fill("Name", "repair");
  await expect(page.getByRole("region", { name: "Workflow" })).toContainText("repair");

  await tela.select("resume");
  await tela.choose("2", "set state starting");
  await tela.push("Move up 2");
  await tela.choose("target", "vm");
  await tela.choose("else run", "alarm");
  await expect(tela.shape("resume › on_failure → alarm")).toBeAttached();
  const yaml = await tela.yaml();
  expect(yaml).toMatch(/resume:\s+target: vm\s+activities: \[[{ ]*set_state: starting[ }]*, [{ ]*call_operation/);
  expect(yaml).toMatch(/inputs:\s+version:[\s\S]*preconditions:\s+- target: vm|preconditions:[\s\S]*inputs:/);
  await expect(tela.errors).toHaveCount(0);
});

test("a step has a position of its own, which follows a rename and travels in a link", async ({ tela, browser }) => {
  await tela.open({ "main.yaml": SERVICE });
  const nodes = await tela.layout();
  await tela.push("Show upgrade");
  const automatic = await tela.layout();
  const from = await tela.centre(tela.node("web"));
  await tela.drag(from, { x: from.x - 120, y: from.y + 10 });
  const moved = await tela.layout();
  expect(moved.web).not.toBe(automatic.web);
  await tela.rename("web", "patch");
  expect((await tela.layout()).patch).toBe(moved.web);

  const other = await Designer.inCleanBrowser(browser, await tela.link());
  await expect.poll(() => other.layout()).toEqual(await tela.layout());
  await expect(other.field("Name")).toHaveValue("patch");

  await tela.push("Arrange");
  expect((await tela.layout()).patch).toBe(automatic.web);
  await tela.push("Back to the topology");
  expect(await tela.layout()).toEqual(nodes);
});

test("a workflow is rehearsed in place, and a problem leads to its step", async ({ tela }) => {
  await openUpgrade(tela);
  const layout = await tela.layout();
  await tela.push("Try it");
  expect(await tela.layout()).toEqual(layout);
  await tela.mark("web", "Failing");
  await expect(tela.node("resume")).toHaveClass(/skipped/);
  await tela.push("Edit it");
  await expect(tela.node("resume")).not.toHaveClass(/skipped/);

  await tela.open({ "other.yaml": SERVICE.replace("Standard.start", "Standard.strat") });
  await tela.problems.getByRole("button").first().click();
  await expect(tela.node("resume")).toHaveAttribute("aria-current", "true");
});
