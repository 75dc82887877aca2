// "Complete the topology": its preview, its alternatives, and its one step to undo.

import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./designer";

const SERVICE = `tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    shop: { type: WebApplication }  # ours
    dbms: { type: DBMS }
`;

test("open requirements get a chain of new nodes, after a preview and in one step", async ({ tela, page }) => {
  await tela.open({ "main.yaml": SERVICE });
  await tela.push("Complete the topology…");
  const dialog = page.getByRole("dialog", { name: "Complete the topology" });
  await expect(dialog.getByRole("status")).toContainText("2 nodes and 3 relationships");
  await expect
    .poll(() => dialog.locator("img").evaluate((image: HTMLImageElement) => image.naturalWidth))
    .toBeGreaterThan(200);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await tela.push("Cancel");
  expect(await tela.yaml()).toBe(SERVICE);

  await tela.push("Complete the topology…");
  await dialog.getByLabel("dbms › host").selectOption("Leave it open");
  await expect(dialog.getByRole("status")).toContainText("2 nodes and 2 relationships");
  await tela.push("Complete");
  await expect(tela.shape("shop › host → web_server")).toBeAttached();
  await expect(tela.shape("web_server › host → compute")).toBeAttached();
  await expect(tela.node("compute")).toBeInViewport();
  await expect(tela.port("dbms", "host")).toHaveClass(/dangling/);
  await tela.push("Undo");
  expect(await tela.yaml()).toBe(SERVICE);
});
