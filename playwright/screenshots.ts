// With scripts/serve running, and Node.js 24 or later: CHROMIUM=$(command -v chromium) node playwright/screenshots.ts
// The picture of VS Code needs the result of scripts/package, and TELA_CODE_SERVER.

import { chromium } from "@playwright/test";
import { CodeServer, Workbench } from "./code-server.ts";
import { Designer } from "./designer.ts";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, deviceScaleFactor: 1.5 });
const tela = new Designer(page);
const take = (name: string) => page.screenshot({ path: `${import.meta.dirname}/../docs/images/${name}.png` });

await tela.visit(process.argv[2] ?? "http://localhost:8080/");
await tela.button("Dismiss").click();
const shop = await tela.yaml();
await tela.select("orders");
await take("designer");

await tela.push("Nest");
await take("nested");
await tela.push("Nest");

await tela.push("Types");
await tela.type("Storefront").click();
await tela.settle();
await take("types");
await tela.push("Design");

await tela.select("nginx");
await tela.tab("YAML");
await page.getByText("host: web_vm").click();
await tela.press("End");
await tela.press("Control+Backspace");
await tela.press("Control+Space");
await page.getByRole("listbox", { name: "Completions" }).waitFor();
await take("completion");
await tela.press("Escape");
await tela.push("Undo");

await tela.tab("Inspector");
await tela.push("Table");
await tela.push("Show or hide palette and files");
await page.getByRole("gridcell", { name: "4 GB" }).first().dblclick();
await tela.settle();
await take("table");
await tela.press("Escape");
await tela.push("Show or hide palette and files");
await tela.push("Close the table");

await tela.canvas.press("Escape");
await tela.push("House rules");
for (const rule of [
  { Name: "backed-up", For: "Database", "Has a policy": "Backup" },
  { Name: "no-passwords", For: "DBMS", "Not written in files": "root_password" },
]) {
  await tela.push("Add a rule");
  for (const [label, text] of Object.entries(rule)) await page.getByLabel(label, { exact: true }).last().fill(text);
  await tela.push("Save the rule");
}
await take("house-rules");
await tela.press("Escape");
await tela.push("Undo");
await tela.push("Undo");

await tela.push("Start from the plan");
await tela.select("deploy_nginx");
await page.getByRole("button", { name: "Dismiss" }).click();
await take("workflow");
await tela.push("Undo");

await tela.push("Rehearse");
await tela.mark("postgres", "Failing");
await tela.select("balancer");
await take("rehearsal");

await tela.menu("New", "Abstract node");
await tela.select("search");
await take("match");
await tela.enter("search");
await tela.select("index");
await take("inside");
await tela.press("Control+ArrowUp");
await tela.push("Flatten");
await tela.tab("YAML");
await take("flatten");

await tela.menu("New", "Scripts, groups and policies");
await tela.tab("Inspector");
await tela.push("Show nightly");
await take("policy");
await tela.push("Data flow");
await tela.press("Shift+1");
await tela.select("worker");
await tela.push("Use an input or a function for queue_url");
await take("flow");

await tela.press("Escape");
await tela.menu("New", "Wiki in TOSCA 1.3");
await tela.push("Upgrade to TOSCA 2.0…");
await take("upgrade");

await tela.press("Escape");
await tela.menu("New", "Blog that Docker Compose runs");
await tela.tab("Inspector");
await tela.push("Data flow");
await tela.press("Shift+1");
await tela.select("blog");
await take("compose");

await tela.open({
  "intranet.yaml": `tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    portal: { type: WebApplication }
    accounts: { type: Database, properties: { name: accounts } }
`,
});
await tela.push("Complete the topology…");
await take("complete");

const server = new CodeServer();
try {
  await server.start(`${import.meta.dirname}/../target/package`);
  await page.setViewportSize({ width: 1600, height: 860 });
  const code = new Workbench(page, server);
  await code.open({ "shop.yaml": shop });
  await code.openDesigner();
  await code.node("orders").click();
  await code.settle();
  await page.waitForTimeout(1000);
  await take("vscode");
} finally {
  server.stop();
}

await browser.close();
