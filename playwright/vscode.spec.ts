// The extension for VS Code, as the package has it: the language server, and the designer beside the text.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, type Locator } from "@playwright/test";
import { test, type Workbench } from "./code-server";

const HEAD = "tosca_definitions_version: tosca_simple_yaml_1_3\n";

const TYPES = `${HEAD}node_types:
  Shop:
    derived_from: tosca.nodes.Root
    properties:
      port: { type: integer }
`;

const MAIN = `${HEAD}imports: [types.yaml]
topology_template:
  inputs:
    base: { type: integer, default: 8080 }
  node_templates:
    vm:  # the only machine
      type: Compute
    shop:
      type: Shop
      properties:
        port: { get_input: base }
`;

const FILES = { "main.yaml": MAIN, "types.yaml": TYPES };

test.use({ viewport: { width: 1700, height: 900 } });
test.setTimeout(180_000);

async function drag({ page }: Workbench, from: Locator, to: Locator | [number, number]): Promise<void> {
  const centre = async (thing: Locator) => {
    const box = await thing.boundingBox();
    if (!box) throw new Error(`${thing} is not showing`);
    return [box.x + box.width / 2, box.y + box.height / 2] as const;
  };
  const [x, y] = await centre(from);
  const [endX, endY] = Array.isArray(to) ? [x + to[0], y + to[1]] : await centre(to);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(endX, endY, { steps: 6 });
  await page.mouse.up();
}

test("the text gets hints, a snippet, a problem with its fix, and a read-only profile", async ({ code, page }) => {
  await code.open(FILES);
  await expect(code.editor).toContainText("= 8080 by default");

  await code.clickWord("shop");
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText("    stall:");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Home");
  await page.keyboard.insertText("      type: Sho");
  await page.keyboard.press("Shift+End");
  await page.keyboard.press("Delete");
  await page.keyboard.press("Control+Space");
  await page.getByRole("listbox", { name: "Suggest" }).getByText("node type").click();
  await page.keyboard.type("81");
  await page.keyboard.press("Escape");

  await code.clickWord("Compute");
  await page.keyboard.press("End");
  await page.keyboard.press("Backspace");
  await expect(code.editor.locator(".squiggly-error")).toHaveCount(1);
  // VS Code drops its request for the actions if the problems change meanwhile.
  await expect(async () => {
    await page.keyboard.press("Escape");
    await page.keyboard.press("Control+.");
    await expect(page.locator(".action-widget").first()).toContainText("Change to `Compute`", { timeout: 2000 });
  }).toPass({ timeout: 15_000 });
  await page.keyboard.press("Enter");
  await expect(code.editor.locator(".squiggly-error")).toHaveCount(0);
  await page.keyboard.press("Control+s");
  const added = "    stall:\n      type: Shop\n      properties:\n        port: 81";
  await expect.poll(() => code.read("main.yaml")).toBe(MAIN + added);

  await code.clickWord("Compute");
  await page.keyboard.press("F12");
  await expect(code.editor).toContainText("tosca.nodes.Compute:");
  await page.keyboard.type("x");
  await expect(page.locator(".monaco-editor-overlaymessage")).toContainText("read-only");
});

test("a gesture is an edit in the editor's history, and typing moves the canvas", async ({ code, page }) => {
  await code.open({ ...FILES, "main.yaml": MAIN.replaceAll("\n", "\r\n") });
  await code.openDesigner();
  await code.node("shop").hover();
  await drag(code, code.node("shop").locator("[data-requirement=dependency]"), code.node("vm"));
  await expect(code.editor).toContainText("dependency: vm");
  const line = code.designer.getByRole("img", { name: "shop › dependency → vm", exact: true });

  // Undone in the text, and redone on the canvas.
  await code.clickWord("shop");
  await page.keyboard.press("Control+z");
  await expect(line).toHaveCount(0);
  await code.node("vm").click();
  await expect(page.locator(".editor-group-container.active").getByRole("tab", { name: "Design of" })).toBeVisible();
  await page.keyboard.press("Control+y");
  await expect(line).toHaveCount(1);
  await code.node("vm").click();
  await page.keyboard.press("Control+s");
  const connected = `${MAIN}      requirements:\n        - dependency: vm\n`.replaceAll("\n", "\r\n");
  await expect.poll(() => code.read("main.yaml")).toBe(connected);
  expect(existsSync(join(code.folder, "main.layout.yaml"))).toBe(false);

  await code.clickWord("shop");
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText("    spare: { type: Compte }");
  await expect(code.node("spare")).toBeVisible();
  await expect(code.designer.locator("[data-rule=unknown-type]")).toHaveCount(1);
});

test("a selection in one shows in the other, and a file that changes on the disk is followed", async ({
  code,
  page,
}) => {
  await code.open(FILES);
  await code.openDesigner();
  await code.clickWord("Compute");
  await expect(code.designer.locator(".inspector .name")).toHaveValue("vm");

  await code.node("shop").click();
  await code.settle();
  await page.getByRole("tab", { name: /^main\.yaml/ }).click();
  await expect(page.locator("[id='status.editor.selection']")).toContainText("Ln 9,");

  code.write("types.yaml", `${TYPES}      owner: { type: string }\n`);
  await expect(code.designer.locator("[data-rule=missing-property]")).toHaveCount(1);
  await expect(code.editor.locator(".squiggly-error")).toHaveCount(1);
});

test("a moved node goes into the layout file, and that is undone too", async ({ code, page }) => {
  await code.open(FILES);
  await code.openDesigner();
  const place = await code.node("vm").getAttribute("transform");
  await drag(code, code.node("vm"), [0, -120]);
  await expect(page.getByRole("tab", { name: /^main\.layout\.yaml/ })).toBeVisible();
  const before = code.read("main.layout.yaml");
  await page.keyboard.press("Control+s");
  await expect.poll(() => code.read("main.layout.yaml")).not.toBe(before);

  await code.designer.getByRole("button", { name: "Undo" }).click();
  await expect(code.node("vm")).toHaveAttribute("transform", place ?? "");
  await expect(code.editor).toContainText("the only machine");
  expect(code.read("main.yaml")).toBe(MAIN);
});

test("a house rule from the designer's form becomes a file, and a problem in the text", async ({ code }) => {
  await code.open(FILES);
  await code.openDesigner();
  await code.designer.getByRole("button", { name: "House rules" }).click();
  await code.designer.getByRole("button", { name: "Add a rule" }).click();
  for (const [label, text] of Object.entries({ Name: "hosted", For: "Shop", "Connected to": "Compute" })) {
    await code.designer.getByRole("dialog").getByLabel(label, { exact: true }).fill(text);
  }
  await code.designer.getByRole("button", { name: "Save the rule" }).click();
  await expect(code.editor.locator(".squiggly-error")).toHaveCount(1);
  expect(code.read("tela.yaml")).toBe("tela: 1\nhouse_rules:\n  hosted:\n    for: Shop\n    connected_to: Compute\n");
});
