// Conflict markers, and merging a link that comes back.

import { Designer, expect, test } from "./designer";

const conflicted = `tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    server:
      type: Compute
<<<<<<< HEAD
      description: Small
||||||| 1f2e3d4
      description: A machine
=======
      description: <b>Large</b>
>>>>>>> feature/scale
<<<<<<< HEAD
    cache: { type: Compute }
=======
    queue: { type: Compute }
>>>>>>> feature/scale
`.replaceAll("\n", "\r\n");

async function merge(designer: Designer, link: string): Promise<void> {
  await designer.menu("Open", "Merge a link");
  await designer.answer(link);
  await designer.settle();
}

test("a file with markers opens as its conflicts, each with both choices", async ({ tela, page }) => {
  await tela.open({ "shop.yaml": conflicted });
  const list = page.getByRole("main", { name: "Conflicts" });
  const first = list.getByRole("listitem").first();
  await expect(list.getByRole("heading", { name: "2 conflicts" })).toBeVisible();
  await expect(page.locator("[data-rule=merge-conflict]")).toHaveCount(2);
  await expect(first).toContainText("topology_template › node_templates › server");
  await expect(first.getByRole("group", { name: "Ours" })).toContainText("description: Small");
  await expect(first.getByRole("group", { name: "Theirs" })).toContainText("description: <b>Large</b>");
  await first.getByText("Before either change").click();
  await expect(first.getByText("description: A machine")).toBeVisible();

  await first.getByRole("button", { name: "Take theirs" }).click();
  await expect(list.getByRole("heading", { name: "1 conflict" })).toBeVisible();
  await tela.push("Keep both");
  await expect(list).toHaveCount(0);
  for (const name of ["server", "cache", "queue"]) await expect(tela.node(name)).toBeInViewport();
  expect(await tela.yaml()).toContain("Compute\r\n      description: <b>Large</b>\r\n    cache:");

  await tela.press("Control+z");
  await tela.press("Control+z");
  expect(await tela.yaml()).toBe(conflicted);
  await tela.push("Keep all of ours");
  expect(await tela.nodeNames()).toEqual(["server", "cache"]);
});

test("conflicts in another file are one click away", async ({ tela, page }) => {
  await tela.open({
    "main.yaml": "tosca_definitions_version: tosca_2_0\nservice_template:\n  node_templates: {}\n",
    "start.sh": "<<<<<<< ours\necho a\n=======\necho b\n>>>>>>> theirs\n",
  });
  await tela.push("Resolve conflicts");
  await expect(page.getByRole("region", { name: "start.sh" })).toContainText("echo b");
  await tela.push("Keep ours");
  await expect(tela.button("Resolve conflicts")).toHaveCount(0);
});

test("links go back and forth, and each merge is one step", async ({ tela, page, browser }) => {
  const colleague = await Designer.inCleanBrowser(browser, await tela.link());
  await tela.rename("web_vm", "front_vm");
  await colleague.select("nginx");
  await colleague.press("Control+d");
  await colleague.rename("balancer", "gateway");
  const returned = await colleague.link();
  await page.reload();
  await tela.settle();
  const before = await tela.yaml();

  await merge(tela, returned);
  await expect(page.getByText("Merged the link's changes to")).toBeVisible();
  const merged = await tela.yaml();
  expect(merged).toBe((await colleague.yaml()).replaceAll("web_vm", "front_vm"));
  await tela.press("Control+z");
  expect(await tela.yaml()).toBe(before);
  await merge(tela, returned);
  expect(await tela.yaml()).toBe(merged);
  await merge(tela, returned);
  await expect(page.getByText("That link has no changes that this project lacks")).toBeVisible();

  // Against the first link, these would be two different renames of `balancer`.
  await tela.rename("gateway", "edge");
  await colleague.visit(await tela.link());
  await colleague.push("Merge it into that");
  await expect(colleague.page.getByText("Merged the link's changes to")).toBeVisible();
  expect(await colleague.yaml()).toBe(await tela.yaml());
});

test("a link that disagrees with the project shows the conflicts", async ({ tela, page, browser }) => {
  const colleague = await Designer.inCleanBrowser(browser, await tela.link());
  await tela.rename("orders", "sales");
  await colleague.rename("orders", "purchases");
  await merge(tela, await colleague.link());
  await expect(page.getByRole("main", { name: "Conflicts" })).toContainText("purchases:");
  await tela.push("Take all of theirs");
  expect(await tela.yaml()).toBe(await colleague.yaml());
  await expect(tela.node("purchases")).toBeVisible();
});

test("without the common version a link is not merged, and can be compared", async ({ tela, page, browser }) => {
  const stranger = await Designer.inCleanBrowser(browser, page.url());
  await stranger.rename("nginx", "theirs");
  const before = await tela.yaml();
  await merge(tela, await stranger.link());
  await expect(page.getByRole("alert")).toContainText("this browser lacks the version that it was made from");
  expect(await tela.yaml()).toBe(before);
  await page.getByRole("alert").getByRole("button", { name: "Compare" }).click();
  await expect(tela.differences.first()).toBeVisible();
});

test("take single differences of a comparison", async ({ tela, page }) => {
  const before = await tela.yaml();
  const spare = "    # For emergencies.\n    spare:\n      type: Compute\n";
  const withSpare = before.replace("  node_templates:\n", `  node_templates:\n${spare}\n`);
  const theirs = withSpare.replaceAll("data_vm", "db_vm").replace("name: orders", "name: sales");
  await tela.push("Compare");
  await tela.pick(() => tela.menu("Compare with…", "Compare with files"), { "shop.yaml": theirs });
  await tela.push("Swap older and newer");
  const take = async (difference: string) => {
    await page.getByRole("listitem", { name: difference }).getByRole("button", { name: "Take this" }).click();
    await tela.settle();
  };

  await take("added node spare");
  expect(await tela.yaml()).toBe(withSpare);
  await take("renamed node db_vm");
  await take("changed node orders");
  await expect(page.getByRole("heading", { name: "No differences" })).toBeVisible();
  expect(await tela.yaml()).toBe(theirs);
  await tela.press("Control+z");
  await expect(tela.differences).toHaveCount(1);
});
