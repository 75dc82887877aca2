// Many nodes at once: their common fields, the table, the search, and copies that count on.

import AxeBuilder from "@axe-core/playwright";
import { type Designer, expect, test } from "./designer";

const SERVICE = `tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs:
    vault_key: { type: string }
  node_templates:
    VDU_2: { type: Compute }
    VDU_2_port: { type: tosca.nodes.network.Port, requirements: [binding: VDU_2, link: net] }
    net: { type: tosca.nodes.network.Network }
    orders:
      type: DBMS
      properties:
        port: 15432  # behind the proxy
        root_password: '=SUM(A1)'
      requirements: [host: VDU_2]
    stock:
      type: DBMS
      properties:
        port: 5432
      requirements: [host: VDU_2]
  policies:
    - near: { type: tosca.policies.Placement, targets: [VDU_2] }
`;

const cell = (tela: Designer, text: string) => tela.page.getByRole("gridcell", { name: text, exact: true });

async function showDatabases(tela: Designer): Promise<void> {
  await tela.push("Table");
  await tela.page.getByLabel("Type of the nodes").selectOption("DBMS (2)");
  await expect(tela.page.locator(".node-grid td:first-child")).toHaveText(["orders", "stock"]);
}

test.beforeEach(({ tela }) => tela.open({ "main.yaml": SERVICE }));

test("several nodes show their common fields, and one edit sets all", async ({ tela }) => {
  await tela.select("orders");
  await tela.node("stock").click({ modifiers: ["Shift"] });
  await expect(tela.field("port")).toHaveAttribute("placeholder", "mixed");
  await tela.fill("port", "7000");
  await expect(tela.field("port")).not.toHaveAttribute("placeholder", "mixed");
  expect(await tela.yaml()).toBe(SERVICE.replace(/1?5432/g, "7000"));
  await tela.push("Undo");
  expect(await tela.yaml()).toBe(SERVICE);
});

test("the table is sorted and filtered, and edited by keyboard as fast as one types", async ({ tela, page }) => {
  await showDatabases(tela);
  const names = page.locator(".node-grid td:first-child");
  await page.getByRole("columnheader", { name: "port", exact: true }).getByRole("button").click();
  await expect(names).toHaveText(["stock", "orders"]);
  await page.getByRole("columnheader", { name: "Node" }).getByRole("button").click();
  await page.getByLabel("Filter the rows").fill("sum");
  await expect(names).toHaveText(["orders"]);
  await page.getByLabel("Filter the rows").clear();
  await expect(names).toHaveText(["orders", "stock"]);

  await cell(tela, "15432").click();
  await expect(tela.field("Name")).toHaveValue("orders");
  expect((await new AxeBuilder({ page }).include(".node-table").analyze()).violations).toEqual([]);
  await page.keyboard.type("2021\nx22\n");
  await expect(cell(tela, "x22")).toHaveClass(/error/);
  expect(await tela.yaml()).toBe(SERVICE.replace("15432", "2021").replace("5432", "x22"));

  await tela.press("Shift+ArrowUp");
  await tela.press("Delete");
  expect(await tela.yaml()).not.toContain("port: 2021");
  await expect(names).toHaveCount(2);
  await tela.push("Close the table");
  await expect(tela.node("stock")).toBeVisible();
});

test("cells go to a spreadsheet and back, and what starts like a formula stays text", async ({ tela, page }) => {
  const paste = async (text: string) => {
    await page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await tela.press("Control+v");
  };
  await showDatabases(tela);
  await cell(tela, "stock").click();
  await tela.press("Control+a");
  await tela.press("Control+c");
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toBe("Node\tType\troot_password\tport\norders\tDBMS\t'=SUM(A1)\t15432\nstock\tDBMS\t\t5432\n");

  await paste(copied.replaceAll("5432", "000").replace("\t000", "\t2000"));
  expect(await tela.yaml()).toBe(SERVICE.replace("15432", "1000").replace("5432", "2000"));
  await paste("Node\tport\nnobody\t1\n");
  await expect(page.getByText("The table has no node")).toContainText("nobody");
  await tela.press("Control+z");
  expect(await tela.yaml()).toBe(SERVICE);
});

test("Ctrl+K finds inputs, values and files, selects all matches, and starts a project", async ({ tela, page }) => {
  const find = async (words: string, option: string) => {
    await tela.press("Control+k");
    await page.keyboard.type(words);
    await tela.option(option);
  };
  await find("port 5432", "Select all 2 nodes that match");
  await expect(tela.inspector).toContainText("2 things selected");
  await find("vault", "vault_key");
  await expect.poll(() => page.evaluate(() => getSelection()?.toString())).toBe("vault_key");
  await find("sum", "root_password: =SUM(A1)");
  await expect.poll(() => page.evaluate(() => getSelection()?.toString())).toBe("'=SUM(A1)'");

  await tela.open({ "main.yaml": SERVICE, "notes.txt": "Ask operations" });
  await find("notes", "notes.txt");
  await expect(page.locator(".cm-content")).toHaveText("Ask operations");
  await find("new compose blog", "Blog that Docker Compose runs");
  await expect(tela.node("blog")).toBeVisible();
});

test("another like a node comes with its port and its policy, and a policy is duplicated", async ({ tela }) => {
  await tela.select("VDU_2");
  await tela.push("Another like this");
  await expect(tela.shape("VDU_3_port › binding → VDU_3")).toBeAttached();
  await tela.select("VDU_3");
  await tela.push("Show near");
  await tela.push("Duplicate");
  await expect(tela.field("Name")).toHaveValue("near_2");
  expect(await tela.yaml()).toContain("    - near_2: { type: tosca.policies.Placement, targets: [VDU_2, VDU_3] }\n");
});

test("a form is filtered by words or to what is set, and no name in it is cut", async ({ tela }) => {
  const labels = tela.inspector.locator(".field > .label");
  await tela.select("VDU_2");
  await tela.inspector.getByLabel("Filter the fields").fill("host size");
  await expect(labels).toHaveText(["disk_size", "mem_size"]);
  await tela.inspector.getByLabel("Filter the fields").fill("properties");
  await tela.select("net");
  expect(await labels.evaluateAll((all) => all.filter((label) => label.scrollWidth > label.clientWidth))).toEqual([]);

  await tela.inspector.getByLabel("Only what is set").check();
  await tela.select("stock");
  await expect(labels).toHaveText(["port"]);
});
