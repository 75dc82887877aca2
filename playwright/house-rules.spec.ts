// House rules: their problems, their form, and the comment that excuses one place.

import AxeBuilder from "@axe-core/playwright";
import { Designer, expect, test } from "./designer";

const SERVICE = `tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm: { type: Compute }
    orders:
      type: DBMS
      properties:
        root_password: hunter2
      requirements: [host: vm]
    stock:
      type: DBMS
      requirements: [host: vm]
`;

const SETTINGS = `tela: 1
house_rules:
  no-passwords: { for: tosca.nodes.DBMS, not_literal: [root_password], message: <b>ask</b> the vault }  # audit
`;

async function saveRule(tela: Designer, fields: Record<string, string>): Promise<void> {
  const dialog = tela.page.getByRole("dialog");
  for (const [label, text] of Object.entries(fields)) await dialog.getByLabel(label, { exact: true }).fill(text);
  await tela.push("Save the rule");
}

test("a rule is made in the form, shows who breaks it, and travels in a link", async ({ tela, page, browser }) => {
  await tela.open({ "main.yaml": SERVICE });
  await tela.push("House rules");
  await tela.push("Add a rule");
  await saveRule(tela, { Name: "backed-up", For: "DBMS" });
  await expect(page.getByRole("dialog").getByRole("alert")).toHaveText("The rule backed-up demands nothing.");
  expect((await new AxeBuilder({ page }).include("dialog").analyze()).violations).toEqual([]);
  await saveRule(tela, { "Has a policy": "Backup", Severity: "warning" });

  const rule = page.locator("[data-house-rule=backed-up]");
  await expect(rule.locator(".link")).toHaveText(["orders", "stock"]);
  expect((await new AxeBuilder({ page }).include("dialog").analyze()).violations).toEqual([]);
  await rule.getByRole("button", { name: "stock" }).click();
  await expect(tela.inspector.locator(".name")).toHaveValue("stock");
  await expect(page.locator("[data-rule=backed-up][data-severity=warning]")).toHaveCount(2);

  const colleague = await Designer.inCleanBrowser(browser, await tela.link());
  await expect(colleague.problems).toHaveCount(2);
  await tela.press("Control+z");
  await expect(tela.problems).toHaveCount(0);
});

test("a broken rule marks its field, and a comment excuses that one place", async ({ tela, page }) => {
  await tela.open({ "main.yaml": SERVICE, "tela.yaml": SETTINGS });
  await expect(tela.problems).toContainText("<b>ask</b> the vault");
  await tela.problems.locator(".problem").click();
  await expect(tela.field("root_password")).toBeFocused();

  await tela.push("Allow this here");
  expect(await tela.yaml()).toBe(SERVICE.replace("root_", "# tela: allow no-passwords\n        root_"));
  await expect(page.getByRole("region", { name: "Problems" })).toContainText("1 excused by comments");
  await tela.select("stock");
  await tela.fill("root_password", "secret");
  await expect(tela.problems).toContainText("stock");
});

test("a rule is changed and deleted, and a mistake in it leads to its line", async ({ tela, page }) => {
  await tela.open({ "main.yaml": SERVICE, "tela.yaml": SETTINGS });
  await tela.push("1 house rule");
  await tela.push("Edit no-passwords");
  await saveRule(tela, { "Not written in files": "root_pasword" });
  await expect(page.locator("[data-house-rule]")).toContainText("has a property root_pasword");
  await tela.press("Escape");
  await expect(tela.problems).toContainText("tela.yaml:3");
  await tela.problems.locator(".problem").click();
  await expect(page.getByRole("textbox", { name: "YAML" })).toContainText(
    "[root_pasword], message: <b>ask</b> the vault }  # audit",
  );

  await tela.push("1 house rule");
  await tela.push("Delete no-passwords");
  await expect(page.locator("[data-house-rule]")).toHaveCount(0);
  await expect(tela.problems).toHaveCount(0);
});
