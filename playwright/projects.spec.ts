// What comes in, what goes out, and what is kept.

import { Designer, expect, test } from "./designer";

const MAIN = `tosca_definitions_version: tosca_2_0
imports: [types/nodes.yaml]
service_template:
  node_templates:
    job: { type: Job }
`;
const NODES =
  "tosca_definitions_version: tosca_2_0\nimports: [profile: acme]\nnode_types: { Job: { derived_from: Task } }\n";
const PROFILE = "tosca_definitions_version: tosca_2_0\nprofile: acme\nnode_types: { Task: {} }\n";

test("work survives a reload, and is listed by project", async ({ tela, page }) => {
  await tela.rename("nginx", "caddy");
  await tela.press("ArrowRight");
  const [yaml, layout] = [await tela.yaml(), await tela.layout()];
  await page.reload();
  await tela.settle();
  expect([await tela.yaml(), await tela.layout()]).toEqual([yaml, layout]);

  await tela.menu("New", "Empty TOSCA 2.0 project");
  expect(await tela.yaml()).toContain("profile: org.oasis-open.simple:2.0");
  await page.getByTitle("Projects").click();
  await tela.button("Delete Web shop").click();
  await page.getByRole("status").getByRole("button", { name: "Undo" }).click();
  await tela.settle();
  await page.getByTitle("Projects").click();
  await tela.button("Open Untitled").click();
  await expect(page.getByText("No nodes yet")).toBeVisible();
  await page.getByTitle("Projects").click();
  await tela.button("Open Web shop").click();
  await expect(tela.node("caddy")).toBeVisible();
});

test("an old tab does not overwrite a newer one", async ({ tela, page, context }) => {
  const other = new Designer(await context.newPage());
  await other.visit();
  await other.rename("nginx", "newer");
  await tela.rename("nginx", "older");
  await expect(page.getByRole("status")).toContainText("your version goes on as Web shop (copy)");
  await other.page.reload();
  await expect(other.node("newer")).toBeVisible();
  await page.reload();
  await expect(tela.node("older")).toBeVisible();
});

test("the files of a missing import and profile are added afterwards", async ({ tela, page }) => {
  await tela.open({ "main.yaml": MAIN });
  await expect(tela.problems).toHaveText([/types\/nodes.yaml is missing/]);
  const find = () => tela.problems.getByRole("button", { name: "Find in files…" }).click();
  await tela.pick(find, { "nodes.yaml": NODES });
  await expect(tela.problems).toHaveText([/the profile acme is missing/]);
  await tela.pick(find, { "profile.yaml": PROFILE, "unrelated.yaml": MAIN });
  await expect(tela.problems).toHaveCount(0);
  await expect(tela.button("Add Task")).toBeVisible();

  await tela.tab("Files");
  await expect(page.getByRole("tabpanel", { name: "Files" }).locator(".item")).toHaveText([
    "main.yaml",
    "profile.yaml",
    "nodes.yaml",
  ]);
  await tela.button("nodes.yaml").click();
  expect(await tela.yaml()).toBe(NODES);
});

test("files are opened by dropping and by pasting, and leave by the clipboard", async ({ tela, page }) => {
  const dataTransfer = await page.evaluateHandle(
    (files) => {
      const transfer = new DataTransfer();
      for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
      return transfer;
    },
    { "a.yaml": PROFILE, "nodes.yaml": NODES, "z.yaml": MAIN },
  );
  await tela.canvas.dispatchEvent("drop", { dataTransfer });
  await expect(tela.node("job")).toBeVisible();
  await expect(tela.problems).toHaveCount(0);

  await tela.menu("Export", "Copy this file's YAML");
  await expect(page.getByRole("status")).toHaveText("Copied the YAML.");
  await tela.press("Control+v");
  await expect(page).toHaveTitle("pasted · Tela");
  expect(await tela.yaml()).toBe(MAIN);
});

test("a file that cannot be opened says why, and the open work stays", async ({ tela, page }) => {
  await tela.open({ "latin.yaml": Buffer.from("a: 1\nb: caf\xe9\n", "latin1") });
  await expect(page.getByRole("alert")).toContainText("latin.yaml was not opened: line 2 has bytes that are not UTF-8");
  await expect(tela.node("nginx")).toBeVisible();
});

test("a link carries the project and its layout, and replaces nothing", async ({ tela, page, browser }) => {
  await tela.rename("nginx", "sent");
  await tela.press("Shift+ArrowRight");
  await tela.button("Share").click();
  await expect(page.getByRole("dialog")).toContainText(/[\d,]+ characters/);
  await expect(page.getByText("Chat programs may cut")).toHaveCount(0);
  await tela.button("Copy link").click();
  await expect(tela.button("Copied")).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await tela.press("Escape");

  const colleague = await Designer.inCleanBrowser(browser, link.split("#")[0] ?? "");
  await colleague.rename("nginx", "mine");
  await colleague.visit(link);
  await expect(colleague.node("sent")).toBeVisible();
  expect([await colleague.yaml(), await colleague.layout()]).toEqual([await tela.yaml(), await tela.layout()]);
  await colleague.page.getByTitle("Projects").click();
  await colleague.button("Open Web shop").click();
  await expect(colleague.node("mine")).toBeVisible();

  await colleague.visit(link.slice(0, -20));
  await expect(colleague.page.getByRole("alert")).toContainText(
    "This link cannot be opened: it is damaged or was cut short",
  );
  await expect(colleague.node("mine")).toBeVisible();
});

test("a long link comes with a warning", async ({ tela, page }) => {
  const comments = Array.from({ length: 900 }, (_, index) => `# ${Math.sin(index)}\n`);
  await tela.open({ "long.yaml": PROFILE + comments.join("") });
  await tela.button("Share").click();
  await expect(page.getByText("Chat programs may cut a link of over 2,000 characters")).toBeVisible();
});

test("a link is readable on a phone", async ({ tela, page }) => {
  const link = await tela.link();
  await page.setViewportSize({ width: 390, height: 760 });
  await page.goto("about:blank");
  await tela.visit(link);
  for (const name of await tela.nodeNames()) await expect(tela.node(name ?? "")).toBeInViewport({ ratio: 0.99 });
  expect((await tela.canvas.boundingBox())?.width).toBe(390);
});
