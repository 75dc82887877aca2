// The YAML pane, live validation, and the one history.

import type { Page } from "@playwright/test";
import { expect, test } from "./designer";

/** Puts the cursor at the end of the first line that has some text. */
async function endOfLine(page: Page, text: string | RegExp): Promise<void> {
  await page.locator(".cm-line", { hasText: text }).first().click();
  await page.keyboard.press("End");
}

test("the text and the canvas follow each other, under one history", async ({ tela, page }) => {
  const [before, layout] = [await tela.yaml(), await tela.layout()];
  await tela.tab("YAML");
  await tela.rename("orders", "sales");
  await expect(page.locator(".cm-selected-subject").first()).toHaveText("    sales:");

  await endOfLine(page, /^ {4}nginx:/);
  await expect(tela.node("nginx")).toHaveAttribute("aria-current", "true");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("_2");
  await expect(tela.node("nginx_2")).toHaveAttribute("aria-current", "true");
  expect((await tela.layout()).nginx_2).toBe(layout.nginx);
  await expect(tela.errors).toHaveText(/there is no node template nginx/);

  await tela.press("Control+z");
  expect(await tela.yaml()).toBe(before.replace("database: orders", "database: sales").replace("orders:", "sales:"));
  await tela.press("Control+z");
  expect([await tela.yaml(), await tela.layout()]).toEqual([before, layout]);
  await tela.select("balancer");
  await tela.press("Control+Shift+z");
  await tela.press("Control+Shift+z");
  expect(await tela.nodeNames()).toEqual(expect.arrayContaining(["sales", "nginx_2"]));
});

test("while a line is half typed, the canvas shows the rest of the service, read-only", async ({ tela, page }) => {
  await tela.tab("YAML");
  await endOfLine(page, "derived_from");
  await page.keyboard.type(": [");
  await expect(tela.problems).toHaveAttribute("data-rule", "yaml-syntax");
  await expect(page.getByText("the canvas is read-only")).toBeVisible();
  await expect(page.locator("[data-node]")).toHaveCount(7);
  await expect(tela.button("Arrange")).toBeDisabled();
  await tela.press("Control+z");
  await expect(tela.problems).toHaveCount(0);
});

test("a file that is opened with a syntax error is drawn and checked without the broken entry", async ({ tela }) => {
  const nodes = ["first: { type: Compute }", "broken: { type: [", "last: { type: Comptue }"];
  const header = "tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template:\n  node_templates:\n";
  await tela.open({ "main.yaml": header + nodes.map((node) => `    ${node}\n`).join("") });
  await expect(tela.errors).toHaveCount(2);
  await expect(tela.errors.last()).toContainText("there is no node type Comptue");
  await expect(tela.node("first")).toBeVisible();
  await expect(tela.node("last")).toBeVisible();
});

test("a problem shows on the canvas, in the form, in the text and in the list, which leads to each", async ({
  tela,
  page,
}) => {
  await tela.select("data_vm");
  await tela.fill("host num_cpus", "many");
  await expect(tela.node("data_vm").getByRole("img", { name: "1 error" })).toBeVisible();
  await expect(tela.inspector).toContainText("num_cpus takes an integer");

  await tela.select("balancer");
  await page.locator("[data-rule=value-type]").click();
  await expect(tela.field("host num_cpus")).toBeFocused();
  await tela.tab("YAML");
  await page.locator("[data-rule=value-type]").click();
  await expect(page.locator(".cm-lintRange-error")).toHaveText("many");
  await expect(page.getByRole("textbox", { name: "YAML" })).toBeFocused();
  await page.keyboard.type("8");
  await expect(tela.problems).toHaveCount(0);
  expect(await tela.yaml()).toContain("num_cpus: 8\n");
});

test("typing and underlining are exact in a file with a byte-order mark, CRLF and emoji", async ({ tela, page }) => {
  const lines = [
    "\ufefftosca_definitions_version: tosca_simple_yaml_1_3",
    "topology_template:",
    "  node_templates:",
    "    😀é: { type: Comput }",
    "",
  ];
  await tela.open({ "windows.yaml": lines.join("\r\n") });
  await tela.tab("YAML");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("Comput");
  await endOfLine(page, "😀");
  await page.keyboard.type("\nb: { type: Compute }");
  await expect(tela.node("b")).toBeVisible();
  expect(await tela.yaml()).toBe(lines.toSpliced(4, 0, "    b: { type: Compute }").join("\r\n"));
});

test("markup in names stays text", async ({ tela, page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await tela.open({
    "markup.yaml": `tosca_definitions_version: tosca_2_0
node_types: { "${markup}": { description: "${markup}", properties: { "${markup}": { type: string } } } }
service_template: { node_templates: { "${markup}": { type: "${markup}" } } }`,
  });
  await tela.select(markup);
  await expect(tela.errors).toContainText(`${markup} needs the property ${markup}`);
  await expect(tela.field("Name")).toHaveValue(markup);
  await expect(page.locator("img")).toHaveCount(0);
});

test("a line folds all that is indented under it, and no more", async ({ tela, page }) => {
  const service = "service_template:\n  node_templates:\n    first: {}\n\n    # A remark\n    last: {}\n";
  await tela.open({ "main.yaml": `tosca_definitions_version: tosca_2_0\n${service}description: after\n` });
  await tela.tab("YAML");
  const text = page.locator(".cm-content");
  await text.getByText("service_template").click();
  await tela.press("Control+Shift+BracketLeft");
  await expect(text).toHaveText(/service_template:…description: after$/);
  await tela.press("Control+Shift+BracketRight");
  await expect(text).toContainText("last: {}");
});
