// Groups, policies and triggers.

import { expect, test } from "./designer";

test("a group is made with Ctrl+G, renamed, moved, joined and left", async ({ tela, page }) => {
  const before = await tela.yaml();
  await tela.select("postgres");
  await tela.node("data_vm").click({ modifiers: ["Shift"] });
  await tela.press("Control+g");
  await tela.press("F2");
  await page.keyboard.type("data");
  await tela.press("Enter");
  const grouped = await tela.yaml();
  expect(grouped).toMatch(/ {2}groups:\n {4}data:\n {6}type: \S+\n {6}members: \[postgres, data_vm\]\n/);

  const [layout, label] = [await tela.layout(), await tela.centre(tela.shape("Group data"))];
  await tela.drag(label, { x: label.x - 30, y: label.y });
  const moved = await tela.layout();
  expect(Object.keys(layout).filter((name) => layout[name] !== moved[name])).toEqual(["postgres", "data_vm"]);

  const [top, bottom] = [await tela.centre(tela.node("postgres")), await tela.centre(tela.node("data_vm"))];
  const [home, between] = [await tela.centre(tela.node("orders")), { x: top.x, y: (top.y + bottom.y) / 2 }];
  await tela.drag(home, between, () => expect(page.getByRole("tooltip")).toContainText("Joins data"));
  expect(await tela.yaml()).toBe(grouped.replace("data_vm]\n", "data_vm, orders]\n"));
  await tela.press("Control+z");
  expect([await tela.yaml(), await tela.layout()]).toEqual([grouped, moved]);

  await page.keyboard.down("Alt");
  await tela.drag(bottom, { x: 860, y: 120 });
  await page.keyboard.up("Alt");
  expect(await tela.yaml()).toBe(grouped);
  await tela.press("Control+z");
  await tela.drag(bottom, { x: 860, y: 120 }, () => expect(page.getByRole("tooltip")).toContainText("Leaves data"));
  expect(await tela.yaml()).toBe(grouped.replace("[postgres, data_vm]", "[postgres]"));

  await tela.shape("Group data").click();
  await tela.press("Delete");
  expect(await tela.yaml()).toBe(before);
});

test("a node lists its policies, inner before outer, and takes a new one", async ({ tela, page }) => {
  await tela.menu("New", "Scripts, groups and policies");
  await tela.shape("Group messaging").click();
  await tela.press("Control+g");
  await tela.fill("Name", "site");
  await tela.choose("add a policy", "New Backup");
  await tela.press("F2");
  await page.keyboard.type("yearly");
  await tela.press("Enter");
  await tela.fill("keep_days", "365");
  await expect(page.locator("[data-node].reached")).toHaveText([/queue/, /queue_vm/]);
  await expect(page.locator("[data-rule=policy-overlap]")).not.toHaveCount(0);

  await tela.select("queue");
  await tela.choose("add a policy", "follow_load");
  await tela.select("queue");
  await expect(
    tela.inspector.getByRole("group", { name: "Policies" }).getByRole("button", { name: /^Show/ }),
  ).toHaveText([/follow_load.*its own/, /nightly.*from messaging/, /yearly.*from site/]);
  await tela.push("Take out follow_load");
  const yaml = await tela.yaml();
  expect(yaml).toContain("    site:\n      type: Tier\n      members: [messaging]\n");
  expect(yaml).toContain("        targets: [worker]\n");
  expect(yaml).toContain(`    - yearly:
        type: Backup
        targets: [site]
        properties:
          keep_days: 365
`);
});

test("a trigger is built from what its targets have", async ({ tela, page }) => {
  await tela.menu("New", "Scripts, groups and policies");
  await tela.press("Control+k");
  await page.keyboard.type("follow_load");
  await tela.press("Enter");
  await tela.push("Add to Triggers");
  await page.keyboard.type("stuck");
  await tela.press("Enter");
  await tela.choose("stuck action 1", "call Standard.stop");
  await tela.choose("stuck action 2", "call Standard.start");
  await tela.unfold("stuck condition");
  await tela.inspector
    .getByRole("group", { name: "stuck condition" })
    .getByRole("combobox")
    .last()
    .selectOption({ label: "worker › state" });
  await tela.settle();
  await expect(tela.problems).toHaveCount(0);
  await tela.fill("stuck condition worker › state value", "error");
  expect(await tela.yaml()).toContain(`          stuck:
            event: Load.overloaded
            action:
              - call_operation: Standard.stop
              - call_operation: Standard.start
            condition:
              $equal: [{ $get_attribute: [worker, state] }, error]
`);
  await tela.choose("add a target", "queue");
  await expect(page.locator("[data-rule=unknown-operation]")).toContainText("queue");
});

test("a policy that is written on a node is moved to where TOSCA has it", async ({ tela }) => {
  const head = `tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm:
      type: tosca.nodes.Compute
`;
  await tela.open({
    "vm.yaml": `${head}      policies:\n        - near:\n            type: tosca.policies.Placement # EU\n`,
  });
  await tela.errors.getByRole("button").last().click();
  expect(await tela.yaml()).toBe(
    `${head}  policies:\n    - near:\n        type: tosca.policies.Placement # EU\n        targets: [vm]\n`,
  );
});
