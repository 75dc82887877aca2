// What cards show, how lines run, and the pictures and documents that are exported.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { type Designer, expect, test } from "./designer";

const LONG = "a_connection_point_of_the_second_virtual_deployment_unit_7";

const SERVICE = `tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Store:
    derived_from: tosca.nodes.DBMS
    metadata: { icon: store.svg, color: '#ff8800' }
topology_template:
  node_templates:
    vm: { type: Compute, requirements: [local_storage: { node: disk, relationship: { type: AttachesTo, properties: { location: /data } } }] }
    disk: { type: BlockStorage, properties: { name: disk, size: 1 GB } }
    net: { type: tosca.nodes.network.Network }
    ${LONG}: { type: tosca.nodes.network.Port, requirements: [binding: vm, link: net] }
    orders: { type: Store, properties: { port: 5432, component_version: 1.2.0, root_password: hunter2 }, requirements: [host: vm] }
    stock: { type: Store, properties: { port: 3306, component_version: 1.2.0 }, requirements: [host: vm] }
`;
const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></svg>`;

const open = (tela: Designer) => tela.open({ "main.yaml": SERVICE, "store.svg": ICON });

test("cards show what tells them apart or what the user chooses, with their type's icon and colour", async ({
  tela,
  page,
}) => {
  await open(tela);
  await expect(tela.node("orders")).toContainText("port 5432");
  await expect(tela.node(LONG).locator(".title")).toHaveText(/^a_conn.*….*unit_7$/);
  await expect(tela.node("orders").locator(".tile")).toHaveCSS("fill", "rgb(255, 136, 0)");
  await expect(page.locator(".picture image")).toHaveAttribute("href", /^data:image\/svg/);

  await tela.select("orders");
  await tela.push("Values on the cards…");
  await expect(page.getByRole("listbox")).not.toContainText("root_password");
  await tela.option("component_version");
  await expect(tela.node("stock")).toContainText("port 3306 · 1.2.0");
  await page.reload();
  await expect(tela.node("stock")).toContainText("port 3306 · 1.2.0");
  expect(await tela.yaml()).toBe(SERVICE);
});

test("an unused optional port shows only while its card is pointed at", async ({ tela, page }) => {
  await open(tela);
  await expect(tela.port("net", "dependency")).toHaveCount(0);
  await (await tela.optionalPort("net", "dependency")).hover();
  await expect(tela.port("net", "dependency")).toBeVisible();
  await page.getByRole("heading", { name: "Tela" }).hover();
  await expect(tela.port("net", "dependency")).toHaveCount(0);
});

test("a port and a volume nest in their machine", async ({ tela }) => {
  await open(tela);
  await tela.push("Nest");
  await tela.select("net");
  await tela.press("Escape");
  await tela.press("h");
  expect((await tela.nodeNames()).sort()).toEqual(["net", "vm"]);
});

test("a picture has a title and a legend, and another program renders it", async ({ tela }) => {
  await open(tela);
  const svg = await tela.exported("Picture as SVG");
  expect(String(svg)).toMatch(/class="heading"[^>]*>main<[\s\S]*>is bound to, or attaches<[\s\S]*>is hosted on</);
  const render = (input: Buffer | string) => execFileSync("rsvg-convert", { input });
  for (const part of [/<use [^>]*>/g, /<text class="meaning"[\s\S]*?<\/text>/g, /<style>[\s\S]*<\/style>/]) {
    expect(render(String(svg).replace(part, "")).equals(render(svg)), `${part} makes no difference`).toBe(false);
  }
});

test("a document is exported as Markdown and as one HTML file", async ({ tela, context }) => {
  await open(tela);
  const markdown = String(await tela.exported("Document as Markdown"));
  expect(markdown).toContain("| `port` | `5432` |");
  const html = String(await tela.exported("Document as HTML"));
  expect(markdown + html).not.toContain("hunter2");

  const reader = await context.newPage();
  await reader.setContent(html);
  await expect(reader.locator("h2")).toHaveText(["Nodes", "Order of deployment", "Problems"]);
  await expect(reader.locator("svg .card")).toHaveCount(6);
});

test("after Arrange, lines that share no end share no track, and Fit cuts nothing off", async ({ tela, page }) => {
  await tela.open(join(import.meta.dirname, "inputs/thirty-nodes.yaml"));
  await tela.push("Arrange");
  const lines = await page.locator(".picture .line").evaluateAll((shapes) =>
    shapes.map((shape) => {
      const path = shape.querySelector("path") as SVGPathElement;
      const points = Array.from({ length: path.getTotalLength() / 2 }, (_, index) => path.getPointAtLength(index * 2));
      const name = shape.getAttribute("aria-label") ?? "";
      return { name, ends: name.split(/ › .* → /), points: points.map(({ x, y }) => ({ x, y })) };
    }),
  );
  expect(lines.length).toBeGreaterThan(30);
  const fused = lines.flatMap((line, index) =>
    lines
      .slice(0, index)
      .filter((other) => !other.ends.some((end) => line.ends.includes(end)))
      .filter(
        (other) =>
          line.points.filter((a) => other.points.some((b) => Math.hypot(a.x - b.x, a.y - b.y) < 2)).length > 15,
      )
      .map((other) => `${line.name} and ${other.name}`),
  );
  expect(fused).toEqual([]);
  const isLeftOf = async (a: string, b: string) =>
    (await tela.centre(tela.node(a))).x < (await tela.centre(tela.node(b))).x;
  expect(await isLeftOf("db_vm_1", "db_vm_2"), "the members of the group are crossed").toBe(
    await isLeftOf("pg_1", "pg_2"),
  );

  const [view, drawing, controls] = await Promise.all(
    [tela.canvas, page.locator(".picture > g").first(), page.getByRole("toolbar", { name: "View" })].map((part) =>
      part.evaluate((element) => element.getBoundingClientRect().toJSON() as DOMRect),
    ),
  );
  expect([
    drawing.left > view.left,
    drawing.top > view.top,
    drawing.right < view.right,
    drawing.bottom < controls.top,
  ]).not.toContain(false);
  await expect(page.getByRole("img", { name: "Minimap" })).toBeHidden();
});
