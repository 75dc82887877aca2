// Targets, exporting as 1.3, and a deployment by the real xOpera.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { type Designer, expect, test } from "./designer";

function opera(folder: string, command: string): void {
  const env = { ...process.env, PATH: `${process.env.TELA_XOPERA}:${process.env.PATH}` };
  execFileSync("sh", ["-c", command], { cwd: folder, env, stdio: ["ignore", "pipe", "pipe"] });
}

/** Gives the selected node an operation with inputs, whose playbook appends a line to a log. */
async function implement(tela: Designer, node: string, operation: string, inputs: Record<string, string>, log: string) {
  const group = `Standard ${operation}`;
  await tela.unfold(group);
  await tela.fill(`${group} file`, `playbooks/${node}-${operation}.yaml`);
  for (const [name, value] of Object.entries(inputs)) {
    await tela.add(`${group} inputs`, name);
    await tela.fill(`${group} inputs ${name}`, value);
  }
  await tela.push(`Create ${node}-${operation}.yaml`);
  const editor = tela.page.getByRole("textbox", { name: "YAML" });
  for (const name of Object.keys(inputs)) await expect(editor).toContainText(`${name} is defined`);

  const values = Object.keys(inputs).map((name) => ` {{ ${name} }}`);
  await editor.press("Control+End");
  await tela.page.keyboard.insertText(
    `    - ansible.builtin.shell: echo ${node} ${operation}${values.join("")} >> '${log}'\n`,
  );
  await tela.settle();
  await tela.tab("Inspector");
}

test("a two-tier service is drawn in 2.0, and xOpera deploys and undeploys its export", async ({
  tela,
  page,
}, info) => {
  test.slow();
  const log = info.outputPath("operations.log");
  await tela.menu("New", "New project…");
  await page.getByRole("button", { name: "I do not know yet" }).click();
  await tela.settle();

  const places = { Compute: [350, 480], DBMS: [150, 300], WebServer: [450, 120] } as const;
  for (const [type, [x, y]] of Object.entries(places)) {
    await tela.canvas.dblclick({ position: { x, y } });
    await page.keyboard.type(type);
    await tela.option(type);
  }
  await tela.drag(await tela.optionalPort("dbms", "host"), tela.node("compute"));
  await tela.drag(await tela.optionalPort("web_server", "host"), tela.node("compute"));
  await tela.drag(await tela.optionalPort("web_server", "dependency"), tela.node("dbms"));

  await tela.select("compute");
  await tela.fill("private_address", "localhost");
  await tela.fill("public_address", "localhost");
  await tela.select("dbms");
  await tela.unfold("Standard");
  await implement(tela, "dbms", "create", { database: "orders" }, log);
  await implement(tela, "dbms", "delete", {}, log);
  await tela.select("web_server");
  await tela.unfold("Standard");
  await implement(tela, "web_server", "start", { greeting: "hello" }, log);
  await implement(tela, "web_server", "stop", {}, log);
  await expect(tela.problems).toHaveCount(0);

  await tela.menu("Export", "Export as TOSCA 1.3…");
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("means the same");
  const command = await dialog.getByRole("definition").first().innerText();
  expect(command).toBe("opera deploy Untitled.csar");
  const folder = info.outputPath("deployment");
  mkdirSync(folder);
  writeFileSync(`${folder}/Untitled.csar`, await tela.download(() => tela.push("Download the CSAR")));
  await tela.press("Escape");

  opera(folder, command);
  const deployed = readFileSync(log, "utf8").trimEnd().split("\n");
  expect(deployed).toEqual(["dbms create orders", "web_server start hello"]);

  await tela.push("Rehearse");
  await tela.tab("Plan");
  const planned = await page.getByRole("tabpanel", { name: "Plan" }).locator("code").allInnerTexts();
  expect(planned).toEqual(deployed.map((line) => `playbooks/${line.split(" ", 2).join("-")}.yaml`));

  opera(folder, "opera undeploy");
  expect(readFileSync(log, "utf8")).toMatch(/web_server stop\ndbms delete\n$/);
});

test("a project for xOpera starts in 1.3, lists what xOpera would refuse, and fixes it", async ({ tela, page }) => {
  await tela.menu("New", "New project…");
  await page.getByRole("button", { name: /^xOpera/ }).click();
  await tela.settle();
  await expect(tela.button("For xOpera")).toBeVisible();
  await tela.canvas.dblclick({ position: { x: 300, y: 300 } });
  await page.keyboard.type("Compute");
  await tela.option("Compute");
  await tela.unfold("Standard");
  await tela.unfold("Standard create");
  await tela.add("Standard create inputs", "size");

  await expect(tela.errors).toHaveText(/xOpera only takes the inputs that a type declares/);
  await tela.errors.getByRole("button", { name: /Derive the type/ }).click();
  await tela.settle();
  await expect(tela.problems).toHaveCount(0);
  expect(await tela.yaml()).toMatch(/tosca_simple_yaml_1_3.*compute_type:.*type: compute_type/s);

  await tela.menu("For xOpera", "No target");
  await expect(tela.button("No target")).toBeVisible();
});

test("the export lists what 1.3 cannot say, and offers a file of inputs", async ({ tela, page }) => {
  await tela.open({
    "sum.yaml": `tosca_definitions_version: tosca_2_0
imports: [profile: "org.oasis-open.simple:2.0"]
service_template:
  inputs:
    cores: { type: integer }
  node_templates:
    vm: { type: Compute }
  outputs:
    threads: { value: { $product: [$get_input: cores, 2] } }
`,
  });
  await tela.menu("Export", "Export as TOSCA 1.3…");
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("does not mean the same");
  await expect(dialog.getByRole("listitem").first()).toHaveText(/sum\.yaml:9.*cannot express the function \$product/);
  await expect(dialog).toContainText("opera deploy sum.csar --inputs inputs.yaml");
  expect((await tela.download(() => tela.push("Download the inputs"))).toString()).toContain("\ncores: 1\n");
});

test("a 2.0 CSAR can have the built-in profile, and opens again without problems", async ({ tela, page }, info) => {
  const archive = info.outputPath("shop.csar");
  writeFileSync(archive, await tela.exported("Download with the built-in profile"));
  const names = execFileSync("python3", ["-m", "zipfile", "--list", archive], { encoding: "utf8" });
  expect(names).toContain("profiles/org.oasis-open.simple-2.0.yaml");

  await tela.open(archive);
  await expect(tela.node("storefront")).toBeVisible();
  await expect(page.getByText("No problems")).toBeVisible();
});
