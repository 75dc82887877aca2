// What pointer and keyboard do at the edges of the usual: far drags, fast typing and other layouts.

import { type Designer, expect, test } from "./designer";

const TWO_SERVERS = `tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    old: { type: Compute }
    new: { type: Compute }
    resident: { type: SoftwareComponent, requirements: [host: new] }
    first: { type: DBMS, requirements: [host: old] }
    second: { type: WebServer, requirements: [host: old] }
`;

async function boxOf(tela: Designer, node?: string) {
  const box = await (node ? tela.node(node) : tela.canvas).boundingBox();
  if (!box) throw new Error(`${node} is not showing`);
  return box;
}

async function distance(tela: Designer, first: string, second: string): Promise<number> {
  const [a, b] = [await tela.centre(tela.node(first)), await tela.centre(tela.node(second))];
  return Math.hypot(a.x - b.x, a.y - b.y) / (await boxOf(tela, first)).width;
}

test("a drag that ends outside the canvas changes nothing", async ({ tela, page }) => {
  await tela.push("Dismiss");
  const [yaml, layout] = [await tela.yaml(), await tela.layout()];
  await tela.drag(tela.node("postgres"), tela.inspector);
  await tela.drag(tela.port("nginx", "host"), tela.inspector);
  await expect(page.getByRole("listbox")).toHaveCount(0);
  await expect(tela.button("Undo")).toBeDisabled();
  expect([await tela.yaml(), await tela.layout()]).toEqual([yaml, layout]);
});

test("a drag that is held at the edge scrolls the view, and takes the card along", async ({ tela }) => {
  await tela.push("Dismiss");
  const [canvas, before] = [await boxOf(tela), await boxOf(tela, "orders")];
  const edge = { x: canvas.x + canvas.width - 6, y: canvas.y + canvas.height / 2 };
  await tela.drag(tela.node("postgres"), edge, () =>
    expect.poll(async () => (await boxOf(tela, "orders")).x).toBeLessThan(before.x - 100),
  );
  expect(Math.abs((await tela.centre(tela.node("postgres"))).x - edge.x)).toBeLessThan(30);
});

test("several nodes are dragged to a host, also onto something inside it, as one step", async ({ tela, page }) => {
  await tela.open({ "service.yaml": TWO_SERVERS });
  await tela.push("Nest");
  await tela.select("first");
  await tela.node("second").click({ modifiers: ["Shift"] });
  await tela.drag(tela.node("first").locator(".title"), tela.node("resident").locator(".title"), () =>
    expect(page.getByRole("tooltip")).toContainText("Host them on new"),
  );
  expect(await tela.yaml()).toBe(TWO_SERVERS.replaceAll("host: old", "host: new"));
  await tela.press("Control+z");
  expect(await tela.yaml()).toBe(TWO_SERVERS);
});

test("after a click in the palette, keys are for the new card", async ({ tela }) => {
  await tela.push("Add DBMS");
  await expect(tela.node("dbms")).toBeFocused();
  await tela.press("Enter");
  await expect(tela.node("dbms_2")).toHaveCount(0);
});

test("a typed node appears in view, and goes to its host once it has one", async ({ tela, page }) => {
  const servers = Array.from({ length: 12 }, (_, index) => `    server_${index}: { type: Compute }\n`);
  await tela.open({ "service.yaml": TWO_SERVERS + servers.join("") });
  await page.getByTitle("Zoom to 100%").click();
  await tela.append("    agent:\n      type: SoftwareComponent\n");
  await expect(tela.node("agent")).toBeInViewport({ ratio: 1 });
  await tela.append("      requirements: [host: old]\n");
  await expect(tela.shape("agent › host → old")).toBeAttached();
  await expect(tela.node("agent")).toBeInViewport({ ratio: 1 });
  expect(await distance(tela, "agent", "old")).toBeLessThan(3);
});

test("what is typed right after F2 is all in the name", async ({ tela, page }) => {
  await tela.select("nginx");
  // The keys come in one task, before the page can draw a box for them.
  await tela.node("nginx").evaluate((card) => {
    for (const key of ["F2", ..."fronz", "Backspace", "t", "Enter"]) {
      card.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
    }
  });
  await expect(tela.node("front")).toBeVisible();
  await expect(page.getByRole("listbox")).toHaveCount(0);
});

test("keys work on a Cyrillic layout", async ({ tela }) => {
  const before = await tela.yaml();
  await tela.select("nginx");
  await tela.press("Delete");
  await expect(tela.node("nginx")).toHaveCount(0);
  await tela.canvas.dispatchEvent("keydown", { key: "я", code: "KeyZ", ctrlKey: true });
  await expect(tela.node("nginx")).toBeVisible();
  expect(await tela.yaml()).toBe(before);
  await tela.canvas.dispatchEvent("keydown", { key: "ъ", code: "BracketRight" });
  await expect(tela.inspector).toBeHidden();
});

test("a click on an outcome shows why", async ({ tela }) => {
  await tela.push("Rehearse");
  await tela.mark("postgres", "Failing");
  await tela.tab("YAML");
  await tela.shape("orders: skipped").click();
  await expect(tela.why.first()).toContainText("orders is skipped, because");
});

test("earlier versions say what changed in each", async ({ tela, page }) => {
  await tela.rename("nginx", "front");
  await tela.visit();
  await tela.select("balancer");
  await tela.press("Delete");
  await tela.menu("Open", "Earlier versions");
  await expect(page.getByRole("dialog").locator(".change")).toHaveText([
    /^Removed node balancer/,
    /^Renamed node front/,
    "As it came",
  ]);
});
