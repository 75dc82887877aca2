// The editor of interfaces, artifacts and scripts.

import { expect, test } from "./designer";

const SERVICE = `tosca_definitions_version: tosca_simple_yaml_1_3
artifact_types:
  Rpc:
    derived_from: tosca.artifacts.Implementation
    properties:
      method: { type: string }
interface_types:
  Care:
    derived_from: tosca.interfaces.Root
    operations:
      backup:
        inputs:
          copies: { type: integer, default: 1 }
      restore: {}
    notifications:
      done: {}
node_types:
  Store:
    derived_from: tosca.nodes.Root
    attributes:
      last_copy: { type: string }
    interfaces:
      Care:
        type: Care
        operations:
          restore: restore.sh
topology_template:
  node_templates:
    cache:
      type: tosca.nodes.Root
      requirements:
        - dependency: store
    store:
      type: Store
`;

test("an operation gets a script, a typed input and an output, and overrides its type", async ({ tela, page }) => {
  await tela.open({ "store.yaml": SERVICE });
  await tela.select("store");
  await tela.unfold("Care");
  await expect(tela.inspector.getByText("inherits restore.sh")).toBeVisible();
  await tela.unfold("Care backup");
  await tela.fill("Care backup file", "backup.sh");
  await expect(tela.field("Care backup inputs copies")).toHaveAttribute("placeholder", "1");
  await tela.fill("Care backup inputs copies", "3");
  await tela.unfold("Care done");
  await tela.push("Add to Care done outputs");
  await page.keyboard.type("path");
  await tela.press("Enter");
  await tela.choose("Care done outputs path", "last_copy");
  await tela.unfold("Care restore");
  await tela.fill("Care restore file", "quick-restore.sh");
  await expect(tela.problems).toHaveCount(0);
  expect(await tela.yaml()).toBe(`${SERVICE}      interfaces:
        Care:
          operations:
            backup:
              implementation: backup.sh
              inputs:
                copies: 3
            restore: quick-restore.sh
          notifications:
            done:
              outputs:
                path: [SELF, last_copy]
`);
});

test("an inline artifact has a typed form, is checked, and becomes one that operations share", async ({ tela }) => {
  await tela.open({ "store.yaml": SERVICE });
  await tela.select("store");
  await tela.unfold("Care");
  await tela.unfold("Care backup");
  await tela.fill("Care backup file", "care.proto");
  await tela.choose("Care backup artifact", "Inline Rpc");
  await expect(tela.errors).toContainText("method");
  await tela.fill("Care backup method", "Run");
  await tela.push("Share as a named artifact");
  await tela.unfold("Care restore");
  await tela.choose("Care restore artifact", "care");
  await expect(tela.inspector.getByText("Care.backup, Care.restore")).toBeVisible();
  await expect(tela.problems).toHaveCount(0);
  const yaml = await tela.yaml();
  expect(yaml).toContain(`      artifacts:
        care:
          type: Rpc
          file: care.proto
          properties:
            method: Run
`);
  expect(yaml).toMatch(/backup:\s+implementation:\s+primary: care\n\s+restore: care\n/);
});

test("a relationship has operations too", async ({ tela }) => {
  await tela.open({ "store.yaml": SERVICE });
  await tela.click(await tela.on("cache › dependency → store"));
  await tela.unfold("Configure");
  await tela.unfold("Configure target_changed");
  await tela.fill("Configure target_changed file", "flush.sh");
  await expect(tela.problems).toHaveCount(0);
  expect(await tela.yaml()).toContain(`        - dependency:
            node: store
            relationship:
              type: tosca.relationships.DependsOn
              interfaces:
                Configure:
                  operations:
                    target_changed: flush.sh
`);
});

test("a script is edited in the text pane, under the one history", async ({ tela, page }) => {
  await tela.menu("New", "Scripts, groups and policies");
  const yaml = await tela.yaml();
  await tela.select("worker");
  await tela.push("Edit install.sh");
  await tela.press("Control+End");
  await page.keyboard.type("echo done");
  expect(await tela.yaml()).toMatch(/^#!\/bin\/sh\n.*celery\necho done$/s);
  await tela.push("Close");
  expect(await tela.yaml()).toBe(yaml);
  await tela.press("Control+z");
  await expect(page.getByRole("textbox", { name: "Script" })).toHaveText(/celery$/);

  await tela.tab("Inspector");
  await tela.fill("Standard create file", "scripts/new.py");
  await tela.push("Create new.py");
  await page.keyboard.type("pass");
  await tela.tab("Files");
  await tela.button("jobs.yaml").last().click();
  expect(await tela.yaml()).toBe(yaml.replace("scripts/install.sh", "scripts/new.py"));
  await tela.push("new.py");
  expect(await tela.yaml()).toBe("pass");
});

test("an operation of a type gets an output, and a new shell script names it", async ({ tela, page }) => {
  const typed = SERVICE.replace(
    "restore: restore.sh",
    "restore: { implementation: restore.sh, inputs: { DAY: { type: string, default: last } } }",
  );
  await tela.open({ "store.yaml": typed });
  await tela.push("Types");
  await tela.type("Store").click();
  await tela.settle();
  await tela.unfold("Care");
  await tela.unfold("Care operations restore");
  await tela.add("Care operations restore outputs", "COPY");
  await tela.choose("Care operations restore outputs COPY", "last_copy");
  expect(await tela.yaml()).toContain("COPY: [SELF, last_copy]");

  await tela.push("Create restore.sh");
  const editor = page.locator(".cm-content");
  await expect(editor).toContainText("{DAY?}");
  await expect(editor).toContainText("export COPY=''");
});
