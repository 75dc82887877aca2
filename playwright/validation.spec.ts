// Quick fixes, computed values and trial values.

import { expect, test } from "./designer";

const BROKEN = `tosca_definitions_version: tosca_2_0
topology_template:
  node_templates:
    vm:
      type: Compute # big
    dbms:
      type: DBMS
      properties:
        port: { $get_input: listen }
      requirements:
        - host: mv
    orders:
      type: Database
      properties:
        port: 5432
`;

test("each kind of quick fix is one click in the problem list, and one step to undo", async ({ tela }) => {
  await tela.open({ "broken.yaml": BROKEN });
  const titles = [
    "Change to service_template",
    "Import org.oasis-open.simple:2.0",
    "Change to vm",
    "Declare the input listen",
    "Add name",
  ];
  for (const name of titles) {
    await tela.problems.getByRole("button", { name, exact: true }).click();
    await tela.settle();
  }
  await expect(tela.problems).toHaveCount(0);
  expect(await tela.yaml()).toBe(
    BROKEN.replace(
      "topology_template:\n",
      "imports:\n  - profile: org.oasis-open.simple:2.0\nservice_template:\n  inputs:\n    listen:\n      type: integer\n",
    )
      .replace("mv", "vm")
      .concat("        name: ''\n"),
  );
  for (const _ of titles) await tela.press("Control+z");
  expect(await tela.yaml()).toBe(BROKEN);
});

test("a quick fix is offered in the text, by mouse and by key", async ({ tela, page }) => {
  const good = await tela.yaml();
  await tela.open({
    "typos.yaml": good.replace("derived_from", "derived_form").replace("type: string", "type: strng"),
  });
  await tela.tab("YAML");
  await page.locator(".cm-lintRange-error", { hasText: "derived_form" }).hover();
  await expect(page.locator(".cm-tooltip code").first()).toHaveText("derived_form");
  await page.locator(".cm-tooltip").getByRole("button", { name: "Change to derived_from" }).click();
  // The fix moves the cursor to what it has changed.
  await tela.settle();
  await page.locator(".cm-line", { hasText: "strng" }).click();
  await tela.settle();
  await tela.press("Control+.");
  expect(await tela.yaml()).toBe(good);
});

test("trial values are checked, used and kept, and stay out of the file", async ({ tela, page }) => {
  await tela.menu("New", "Wiki in TOSCA 1.3");
  const yaml = await tela.yaml();
  const computed = async () => {
    await tela.select("server");
    return tela.inspector.locator("output").textContent();
  };
  expect(await computed()).toBe("= 2");
  await tela.press("Escape");
  await tela.inspector.getByRole("group", { name: "Trial values" }).getByRole("combobox").selectOption({ label: "8" });
  await tela.settle();
  await page.reload();
  await tela.settle();
  expect(await computed()).toBe("= 8");

  await tela.pick(() => tela.menu("Open", "Load trial values"), { "inputs.yaml": "cpus: 3\n" });
  await expect(tela.errors).toHaveText([/cpus is 3, but must be 1, 2/]);
  await expect(tela.inspector.getByRole("group", { name: "Trial values" })).toContainText("must be");
  expect(await tela.yaml()).toBe(yaml);
});
