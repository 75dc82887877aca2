// Finding one's way on the canvas, and the craft of drawing on it.

import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Designer, expect, test } from "./designer";

const generated = (nodes: number) =>
  execFileSync("python3", [join(import.meta.dirname, "bench/generate.py"), `${nodes}`]);

async function corners(tela: Designer): Promise<Record<string, number[]>> {
  return Object.fromEntries(
    Object.entries(await tela.layout()).map(([name, place]) => [name, (place.match(/-?\d+/g) ?? []).map(Number)]),
  );
}

async function isInside(tela: Designer, guest: string, host: string): Promise<boolean> {
  const [inner, outer] = [await tela.centre(tela.node(guest)), await tela.node(host).locator(".body").boundingBox()];
  return (
    !!outer &&
    inner.x > outer.x &&
    inner.x < outer.x + outer.width &&
    inner.y > outer.y &&
    inner.y < outer.y + outer.height
  );
}

test("the welcome makes way for a new card", async ({ tela, page }) => {
  await expect(page.getByLabel("Welcome")).toBeVisible();
  await tela.push("Add DBMS");
  await expect(tela.node("dbms")).toBeVisible();
  await expect(page.getByLabel("Welcome")).toBeHidden();
});

test("in the nested view hosts hold their guests and fold, and a drop sets the host", async ({ tela, page }) => {
  await tela.push("Dismiss");
  const [yaml, flat] = [await tela.yaml(), await tela.layout()];
  await tela.push("Nest");
  expect([
    await isInside(tela, "storefront", "nginx"),
    await isInside(tela, "nginx", "web_vm"),
    await isInside(tela, "orders", "web_vm"),
  ]).toEqual([true, true, false]);
  await tela.click(await tela.centre(tela.shape("Fold data_vm")));
  await expect(tela.node("orders")).toHaveCount(0);
  await expect(tela.shape("storefront › database → orders")).toBeVisible();
  await tela.press("Control+k");
  await page.keyboard.type("orders");
  await tela.press("Enter");
  await expect(tela.node("orders")).toBeVisible();
  await tela.push("Fit");

  const name = (node: string) => tela.node(node).locator(".title");
  await tela.drag(name("postgres"), name("balancer"), () =>
    expect(page.getByRole("tooltip")).toContainText("balancer has no capability"),
  );
  expect(await tela.yaml()).toBe(yaml);
  await tela.drag(name("postgres"), name("web_vm"), () =>
    expect(page.getByRole("tooltip")).toContainText("Host it on web_vm"),
  );
  expect(await tela.yaml()).toBe(yaml.replace("host: data_vm", "host: web_vm"));
  expect(await isInside(tela, "orders", "web_vm")).toBe(true);
  await tela.press("Control+z");
  expect([await tela.yaml(), await isInside(tela, "orders", "data_vm")]).toEqual([yaml, true]);
  await tela.visit();
  await expect(tela.button("Nest")).toHaveAttribute("aria-pressed", "true");
  await tela.push("Nest");
  expect(await tela.layout()).toEqual(flat);
});

test("a large graph is an overview, from which search, the minimap and focus lead on", async ({ tela, page }) => {
  await tela.open({ "large.yaml": generated(1000) });
  await expect(page.locator(".surface > canvas")).toBeVisible();
  expect(await tela.nodeNames()).toEqual([]);
  await tela.press("/");
  await page.keyboard.type("db_150");
  await tela.press("Enter");
  await expect(tela.node("db_150")).toBeInViewport();
  expect((await tela.nodeNames()).length).toBeLessThan(100);

  await page.getByRole("img", { name: "Minimap" }).click({ position: { x: 30, y: 15 } });
  await expect(tela.node("db_150")).toHaveCount(0);
  await tela.push("Focus");
  const banner = page.getByRole("region", { name: "Focus" });
  await expect(banner).toContainText("db_150 needs 2, and is needed by");
  const near = await tela.nodeNames();
  expect(near).toEqual(expect.arrayContaining(["app_150", "db_150", "dbms_150", "server_150"]));
  expect(near).not.toContain("web_150");
  await tela.enter("app_150");
  await expect(tela.node("web_150")).toBeInViewport();
  await tela.push("Show all");
  await expect(page.locator(".surface > canvas")).toBeVisible();
});

test("a dragged card and its lines follow the pointer, and leave nothing behind", async ({ tela, page }) => {
  await tela.push("Dismiss");
  const from = await tela.centre(tela.node("postgres"));
  const to = { x: from.x - 60, y: from.y + 40 };
  const lineCount = await page.getByRole("img", { name: /^postgres ›|→ postgres$/ }).count();
  await tela.drag(from, to, async () => {
    const { x, y } = await tela.centre(page.locator(".moving .card"));
    expect(Math.hypot(x - to.x, y - to.y)).toBeLessThan(20);
    await expect(page.locator(".moving .line")).toHaveCount(lineCount);
    await expect(tela.node("postgres")).toHaveCSS("opacity", "0");
  });
  await expect(page.locator(".moving .card, .moved-away")).toHaveCount(0);
});

test("a dragged card snaps, and several are aligned, distributed and arranged", async ({ tela, page }) => {
  await tela.push("Dismiss");
  const [before, from] = [await corners(tela), await tela.centre(tela.node("postgres"))];
  await tela.drag(from, { x: from.x - 90, y: from.y + 3 }, () =>
    expect(page.locator(".guides")).toHaveAttribute("d", /^M/),
  );
  expect((await corners(tela)).postgres?.[1]).toBe(before.postgres?.[1]);

  await tela.select("balancer");
  for (const name of ["nginx", "data_vm"]) await tela.node(name).click({ modifiers: ["Shift"] });
  await tela.push("Distribute down");
  await tela.push("Align left edges");
  const { balancer = [], nginx = [], data_vm = [], ...others } = await corners(tela);
  expect([balancer[0], Number(nginx[1]) * 2]).toEqual([data_vm[0], Number(balancer[1]) + Number(data_vm[1])]);
  await tela.push("Arrange these");
  await tela.push("Fit");
  expect(await corners(tela)).toMatchObject(others);
  expect((await corners(tela)).nginx).not.toEqual(nginx);
  for (let step = 0; step < 4; step++) await tela.press("Control+z");
  await tela.push("Fit");
  expect(await corners(tela)).toEqual(before);
});

test("nodes are copied, cut and pasted as YAML, also into another tab", async ({ tela, page, context }) => {
  await tela.select("nginx");
  await tela.node("web_vm").click({ modifiers: ["Shift"] });
  await tela.press("Control+c");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /^nginx:\n {2}type: WebServer\n.*# comments like this one/s,
  );
  await tela.press("Control+v");
  await expect(tela.shape("nginx_2 › host → web_vm_2")).toBeAttached();
  await tela.press("Control+x");
  await expect(tela.node("nginx_2")).toHaveCount(0);

  const other = new Designer(await context.newPage());
  await other.visit();
  await other.menu("New", "Empty TOSCA 2.0 project");
  await other.canvas.click({ button: "right", position: { x: 100, y: 100 } });
  await other.page.getByRole("menuitem", { name: "Paste" }).click();
  await expect(other.shape("nginx_2 › host → web_vm_2")).toBeAttached();
  expect(await other.yaml()).toContain("            mem_size: 4 GB # comments like this one survive every edit\n");
  await expect(other.problems).toHaveCount(0);
});

test("pictures leave the page as they are drawn, and the command writes the same graphs", async ({
  tela,
  page,
}, info) => {
  const file = info.outputPath("shop.yaml");
  await tela.push("Data flow");
  const svg = (await tela.exported("Picture as SVG")).toString();
  const seen = await page.evaluate(
    (svg) =>
      [...new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll(".card .title, .flow .title")].map(
        (text) => text.textContent,
      ),
    svg,
  );
  expect(seen).toEqual(await page.locator(".card .title, .flow .title").allTextContents());
  const png = await tela.exported("Picture as PNG");
  expect([png.toString("latin1", 1, 4), png.readUInt32BE(16)]).toEqual([
    "PNG",
    2 * Number(svg.match(/width="(\d+)"/)?.[1]),
  ]);

  await writeFile(file, await tela.yaml());
  const graph = (format: string) =>
    execFileSync(join(import.meta.dirname, "../target/release/tela"), ["graph", file, "--format", format]).toString();
  expect((await tela.exported("Graph as DOT")).toString()).toBe(graph("dot"));
  expect((await tela.exported("Graph as Mermaid")).toString()).toBe(graph("mermaid"));
  expect(graph("svg").match(/class="card /g)).toHaveLength(7);
});

test.describe(() => {
  test.use({ hasTouch: true });

  test("fingers select, pinch and ask for the menu", async ({ tela, page, context }) => {
    const screen = await context.newCDPSession(page);
    const touch = (type: "touchStart" | "touchMove" | "touchEnd", ...touchPoints: { x: number; y: number }[]) =>
      screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    await tela.node("orders").tap();
    await expect(tela.field("Name")).toHaveValue("orders");
    const { x, y } = await tela.centre(tela.node("orders"));
    const zoom = async () => Number.parseInt((await page.getByTitle("Zoom to 100%").textContent()) ?? "", 10);
    const before = await zoom();
    await touch("touchStart", { x: x - 40, y }, { x: x + 40, y });
    await touch("touchMove", { x: x - 80, y }, { x: x + 80, y });
    await touch("touchEnd");
    await expect.poll(async () => Math.round((await zoom()) / before)).toBe(2);
    await expect(tela.button("Undo")).toBeDisabled();
    await touch("touchStart", await tela.centre(tela.node("orders")));
    await expect(page.getByRole("menuitem", { name: "Rename" })).toBeVisible();
  });
});
