// Docker Compose in the page. The real docker-compose reads what is exported.

import { execFileSync } from "node:child_process";
import { type Designer, expect, test } from "./designer";

const STACK = `# The shop
name: shop
services:
  web:
    image: nginx:\${TAG:-1.27} # pinned
    ports: ["8080:80"]
    cap_drop: [ALL]
  db:
    image: postgres:17
    environment: [POSTGRES_PASSWORD]
    volumes: ["data:/var/lib/postgresql/data"]
volumes:
  data:
`;

function config(compose: string | Buffer) {
  const flags = ["--project-name", "test", "--file", "-", "config", "--no-interpolate", "--format", "json"];
  return JSON.parse(execFileSync("docker-compose", flags, { input: compose, encoding: "utf8" }));
}

async function exported(tela: Designer): Promise<Buffer> {
  await tela.menu("Export", "Export as Docker Compose…");
  await expect(tela.page.getByText("The file has the whole design.")).toBeVisible();
  const file = await tela.download(() => tela.button("Download compose.yaml").click());
  await tela.press("Escape");
  return file;
}

test("an opened Compose file is drawn, edited and exported", async ({ tela, page }) => {
  await tela.open({ "compose.yaml": STACK });
  await expect(page.getByText("No problems")).toBeVisible();
  await expect(tela.node("web")).toContainText("nginx:1.27");
  await expect(tela.node("web")).toContainText("8080:80");
  await expect(tela.node("db").locator(".logo")).toBeVisible();
  expect(config(await exported(tela))).toEqual(config(STACK));

  await tela.drag(await tela.optionalPort("web", "depends_on"), tela.node("db"));
  await tela.rename("db", "store");
  const file = await exported(tela);
  const edited = STACK.replace("  db:", "  store:").replace("    cap_drop", "    depends_on: [store]\n    cap_drop");
  expect(config(file)).toEqual(config(edited));
  expect(file.toString()).toMatch(/^# The shop\n.*# pinned/s);
});

test("a pasted Compose file becomes a project, with its mistakes as problems", async ({ tela, page }) => {
  const faulty = STACK.replace("    environment", '    ports: ["8080:5432"]\n    environment').replace(
    "data:/",
    "dta:/",
  );
  await page.evaluate((text) => navigator.clipboard.writeText(text), faulty);
  await tela.canvas.click({ position: { x: 20, y: 400 } });
  await tela.press("Control+v");
  await expect(page.locator('[data-rule="host-port-clash"]')).toContainText("both publish port 8080");
  await expect(page.locator('[data-rule="undeclared-volume"]')).toContainText("dta");
});

test("a stack is drawn from nothing, and rehearsed", async ({ tela, page }) => {
  await tela.menu("New", "New project…");
  await page.getByRole("dialog").getByRole("button", { name: "Docker Compose" }).click();
  await tela.settle();
  for (const [type, y] of [
    ["Service", 150],
    ["Volume", 400],
  ] as const) {
    await tela.canvas.dblclick({ position: { x: 350, y } });
    await page.keyboard.type(type);
    await tela.option(type);
  }
  await tela.select("service");
  await tela.fill("image", "redis:7");
  await tela.drag(await tela.optionalPort("service", "volume"), tela.node("volume"));
  await tela.click(await tela.on("service › volume → volume"));
  await tela.fill("target", "/data");

  const expected = "services: { service: { image: 'redis:7', volumes: ['volume:/data'] } }\nvolumes: { volume: }";
  expect(config(await exported(tela))).toEqual(config(expected));

  await tela.push("Rehearse");
  await tela.rehearse("A first deployment");
  await tela.mark("volume", "Failing");
  await expect(tela.shape("service: skipped")).toBeVisible();
});

test("a design with other nodes is refused, with their names", async ({ tela, page }) => {
  await tela.menu("Export", "Export as Docker Compose…");
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("Compose cannot express this design.");
  for (const name of await tela.nodeNames()) await expect(dialog).toContainText(`${name} cannot be exported`);
});
