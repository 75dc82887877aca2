// Drawing on the canvas.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { expect, test } from "./designer";

test("a 1.3 service is drawn from nothing, and another processor accepts it", async ({ tela, page }, info) => {
  await tela.menu("New", "Empty TOSCA 1.3 project");
  await expect(page.getByText("No nodes yet")).toBeVisible();

  // Each node comes by another way: dragging, double-clicking, and dropping a line on the bare canvas.
  await page.getByLabel("Search types").fill("virtual machine");
  await tela.button("Add Compute").dragTo(tela.canvas, { targetPosition: { x: 350, y: 520 } });
  await tela.rename("compute", "server");
  await tela.canvas.dblclick({ position: { x: 200, y: 370 } });
  await page.keyboard.type("dbms");
  await tela.press("Enter");
  await tela.drag(tela.port("dbms", "host"), tela.node("server"));
  await tela.canvas.dblclick({ position: { x: 200, y: 220 } });
  await tela.option("Database");
  await expect(tela.errors).toHaveText(/database needs the property name/);
  await tela.fill("name", "orders");
  await tela.drag(tela.port("database", "host"), tela.node("dbms"));
  await tela.canvas.dblclick({ position: { x: 420, y: 80 } });
  await tela.option("WebApplication");
  await tela.drag(tela.port("web_application", "host"), { x: 760, y: 360 });
  await expect(page.getByRole("listbox").getByRole("option")).toHaveText([/WebServer/]);
  await tela.option("WebServer");
  await tela.drag(tela.port("web_server", "host"), tela.node("server"));
  await tela.drag(await tela.optionalPort("web_application", "dependency"), tela.node("database"));
  await tela.select("server");
  await tela.unfold("host");
  await tela.fill("host mem_size", "4");

  await expect(tela.problems).toHaveCount(0);
  const yaml = await tela.yaml();
  expect(yaml).toBe(`tosca_definitions_version: tosca_simple_yaml_1_3

topology_template:
  node_templates:
    server:
      type: tosca.nodes.Compute
      capabilities:
        host:
          properties:
            mem_size: 4 GB
    dbms:
      type: tosca.nodes.DBMS
      requirements:
        - host: server
    database:
      type: tosca.nodes.Database
      properties:
        name: orders
      requirements:
        - host: dbms
    web_application:
      type: tosca.nodes.WebApplication
      requirements:
        - host: web_server
        - dependency: database
    web_server:
      type: tosca.nodes.WebServer
      requirements:
        - host: server
`);
  writeFileSync(info.outputPath("service.yaml"), yaml);
  const printed = execFileSync("tosca-parser", ["--template-file", info.outputPath("service.yaml")]).toString();
  expect(printed).toContain("web_application");
});

test("only targets that fit light up and accept a line", async ({ tela, page }) => {
  const before = await tela.yaml();
  await tela.drag(tela.port("nginx", "host"), tela.node("orders"), async () => {
    await expect(page.getByRole("tooltip")).toHaveText("orders has no capability of type Compute");
    await expect(page.locator("[data-node].fits")).toHaveText([/data_vm/]);
  });
  await expect(page.getByRole("alert")).toContainText("orders has no capability");
  expect(await tela.yaml()).toBe(before);
});

test("a relationship is retargeted, given a type and properties, and deleted", async ({ tela }) => {
  const before = await tela.yaml();
  await tela.drag(await tela.on("nginx › host → web_vm"), tela.node("data_vm"));
  expect(await tela.yaml()).toBe(before.replace("host: web_vm", "host: data_vm"));

  await tela.click(await tela.on("storefront › database → orders"));
  await tela.choose("type", "RoutesTo");
  await tela.button("Fill in credential").click();
  await tela.fill("credential token", "secret");
  expect(await tela.yaml()).toContain(`
        - database:
            node: orders
            relationship:
              type: RoutesTo
              properties:
                credential:
                  token: secret
`);
  await tela.click(await tela.on("storefront › database → orders"));
  await tela.press("Delete");
  await expect(tela.shape("storefront › database → orders")).toHaveCount(0);
  await expect(tela.port("storefront", "database")).toHaveClass(/dangling/);
  await expect(tela.problems).toHaveCount(0);
});

test("a line may end at one capability among several", async ({ tela }) => {
  await tela.node("nginx").hover();
  await tela.drag(tela.port("balancer", "application"), tela.node("nginx").locator("[data-capability=admin_endpoint]"));
  expect(await tela.yaml()).toContain(
    "- application:\n            node: nginx\n            capability: admin_endpoint\n",
  );
});

test("a requirement for which a card has no room shows when the node is selected", async ({ tela }) => {
  await expect(tela.port("storefront", "dependency")).toHaveCount(0);
  await tela.select("storefront");
  await tela.drag(tela.port("storefront", "dependency"), tela.node("postgres"));
  await expect(tela.shape("storefront › dependency → postgres")).toHaveCount(1);
});

test("renaming follows references, and deleting says what it took and what it left", async ({ tela, page }) => {
  const [before, layout] = [await tela.yaml(), await tela.layout()];
  await tela.rename("web_vm", "front");
  expect(await tela.yaml()).toBe(before.replaceAll("web_vm", "front"));
  expect((await tela.layout()).front).toBe(layout.web_vm);
  await expect(tela.node("front")).toHaveAttribute("aria-current", "true");

  await tela.fill("Name", "nginx");
  await expect(page.getByRole("alert")).toHaveText("There is another node named nginx.");
  await expect(tela.field("Name")).toHaveValue("front");

  await tela.node("front").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await expect(page.getByRole("status")).toContainText(
    "Deleted front, with 1 requirement. 1 reference could not be removed",
  );
  await expect(tela.errors).toHaveText(/there is no node template front/);
});

test("several nodes are selected, moved in one step, duplicated and arranged", async ({ tela, page }) => {
  const layout = await tela.layout();
  await tela.select("orders");
  await tela.node("postgres").click({ modifiers: ["Shift"] });
  const from = await tela.centre(tela.node("orders"));
  await tela.drag(from, { x: from.x - 100, y: from.y + 10 });
  const moved = Object.entries(await tela.layout()).filter(([name, place]) => layout[name] !== place);
  expect(moved.map(([name]) => name)).toEqual(["orders", "postgres"]);
  await tela.press("Control+z");
  expect(await tela.layout()).toEqual(layout);

  await tela.press("Control+d");
  await expect(tela.shape("orders_2 › host → postgres_2")).toHaveCount(1);
  await tela.press("Control+z");
  await tela.drag({ x: 920, y: 60 }, await tela.centre(tela.node("storefront")));
  await expect(page.locator("[data-node][aria-current=true]")).toHaveText([/balancer/, /storefront/]);
  await tela.press("ArrowRight");
  expect(await tela.layout()).not.toEqual(layout);
  await tela.press("Escape");
  await tela.push("Arrange");
  expect(await tela.layout()).toEqual(layout);
});

test("the canvas pans, and zooms at the pointer", async ({ tela, page }) => {
  const card = tela.node("nginx").locator(".body");
  const home = await tela.centre(card);
  const distance = async (x: number, y: number) => {
    const now = await tela.centre(card);
    return Math.hypot(now.x - home.x - x, now.y - home.y - y);
  };
  await page.mouse.move(home.x, home.y);
  const zoom = await page.getByTitle("Zoom to 100%").textContent();
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await page.keyboard.up("Control");
  await expect(page.getByTitle("Zoom to 100%")).not.toHaveText(zoom ?? "");
  expect(await distance(0, 0)).toBeLessThan(2);

  await page.mouse.wheel(30, 50);
  await expect.poll(() => distance(-30, -50)).toBeLessThan(2);
  await page.keyboard.down("Space");
  await tela.drag(home, { x: home.x + 30, y: home.y + 90 });
  await page.keyboard.up("Space");
  expect(await distance(0, 40)).toBeLessThan(2);
  await tela.press("Shift+1");
  expect(await distance(0, 0)).toBeLessThan(2);
});

test("a node is added, found and connected by keyboard", async ({ tela, page }) => {
  await tela.press("a");
  await page.keyboard.type("software");
  await tela.press("Enter");
  await tela.field("host").press("w");
  await tela.settle();
  await expect(tela.shape("software_component › host → web_vm")).toHaveCount(1);
  await tela.press("Control+k");
  await page.keyboard.type("postg");
  await tela.press("Enter");
  await expect(tela.field("Name")).toHaveValue("postgres");
});

test("keys pressed without a pause each act on the result of the one before", async ({ tela, page }) => {
  await tela.select("balancer");
  for (const key of ["Control+d", "Control+d", "Control+d", "Control+z"]) await page.keyboard.press(key);
  await tela.settle();
  await tela.press("Shift+1");
  const layout = await tela.layout();
  expect(Object.keys(layout).filter((name) => name.startsWith("balancer"))).toEqual([
    "balancer",
    "balancer_2",
    "balancer_3",
  ]);
  expect(new Set(Object.values(layout)).size).toBe(9);
});
