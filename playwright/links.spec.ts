// Links, and what is made of what they bring.

import { Designer, expect, test } from "./designer";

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

test("a long link comes with a warning, and the offer of a file", async ({ tela, page }) => {
  const comments = Array.from({ length: 900 }, (_, index) => `# ${Math.sin(index)}\n`);
  await tela.open({ "long.yaml": `tosca_definitions_version: tosca_2_0\n${comments.join("")}` });
  await tela.button("Share").click();
  await expect(page.getByText("Chat programs may cut a link of over 2,000 characters")).toBeVisible();
  await expect(tela.button("Download all of it as a file")).toBeVisible();
});

test("a link is readable on a phone", async ({ tela, page }) => {
  const link = await tela.link();
  await page.setViewportSize({ width: 390, height: 760 });
  await page.goto("about:blank");
  await tela.visit(link);
  for (const name of await tela.nodeNames()) await expect(tela.node(name ?? "")).toBeInViewport({ ratio: 0.99 });
  expect((await tela.canvas.boundingBox())?.width).toBe(390);
});

test("review a colleague's link", async ({ tela, page, browser }) => {
  const colleague = await Designer.inCleanBrowser(browser, page.url());
  await colleague.rename("balancer", "gateway");
  const came = await colleague.yaml();
  await tela.rename("nginx", "mine");
  await tela.visit(await colleague.link());
  await expect(tela.inspector.getByLabel("Name", { exact: true })).toHaveValue("gateway");

  await tela.rename("web_vm", "front_vm");
  await tela.select("orders");
  await tela.push("Use an input or a function for name");
  await tela.option("Turn into an input");
  await tela.append("# Reviewed\n");
  const edited = await tela.yaml();
  expect(edited).toContain("name: { $get_input: name }");
  for (let step = 0; step < 3; step++) await tela.press("Control+z");
  expect(await tela.yaml()).toBe(came);
  await tela.select("orders");
  for (let step = 0; step < 3; step++) await tela.press("Control+Shift+z");
  expect(await tela.yaml()).toBe(edited);

  await tela.push("Compare");
  for (const name of ["renamed node front_vm", "added input name"]) {
    await expect(page.getByRole("listitem", { name, exact: true })).toBeVisible();
  }
  await expect(tela.shape("front_vm: renamed")).toBeVisible();
  await tela.push("Rehearse my edits");
  await tela.mark("postgres", "Failing");
  await tela.select("storefront");
  await expect(tela.why.last()).toHaveText("postgres fails, because it is set to fail.");

  const svg = (await tela.exported("Picture as SVG")).toString();
  for (const drawn of [">front_vm</text>", "postgres: failed", "storefront: skipped"]) expect(svg).toContain(drawn);
  await colleague.visit(await tela.link());
  expect(await colleague.yaml()).toBe(edited);
  await expect(colleague.why).toHaveText(await tela.why.allTextContents());
  await page.getByTitle("Projects").click();
  await tela.push("Open Web shop");
  await expect(tela.node("mine")).toBeVisible();
});

test("a link opens inside the implementation that was open, at the same place", async ({ tela, page, browser }) => {
  await tela.menu("New", "Abstract node");
  await tela.enter("search");
  await tela.select("index");
  for (let step = 0; step < 3; step++) await tela.press("+");
  const colleague = await Designer.inCleanBrowser(browser, await tela.link());
  await expect(colleague.page.getByRole("navigation")).toHaveText(
    String(await page.getByRole("navigation").textContent()),
  );
  const [here, there] = [await tela.centre(tela.node("index")), await colleague.centre(colleague.node("index"))];
  expect(Math.hypot(here.x - there.x, here.y - there.y)).toBeLessThan(3);
});

test("an embedded view can be looked at, and changes and stores nothing", async ({ tela, page, browser }) => {
  await tela.push("Share");
  await page.getByText("Embed a read-only view").click();
  const html = await page.getByLabel("HTML to embed").inputValue();
  const wiki = await (await browser.newContext()).newPage();
  await wiki.route("**/wiki", (route) => route.fulfill({ contentType: "text/html", body: html }));
  await wiki.goto(new URL("../wiki", page.url()).href);
  const view = wiki.frameLocator("iframe");
  const node = view.locator("[data-node=nginx]");
  await node.click();
  const place = await node.getAttribute("transform");
  for (const key of ["Delete", "ArrowRight", "]"]) await wiki.keyboard.press(key);
  await view.getByLabel("Name", { exact: true }).fill("other");
  await wiki.keyboard.press("Enter");
  await expect(view.getByRole("status")).toContainText("This view is read-only");
  await expect(node).toHaveAttribute("transform", place ?? "");
  expect(await wiki.evaluate(() => indexedDB.databases())).toEqual([]);
  await expect(view.getByRole("link", { name: "Open in Tela" })).toHaveAttribute("href", /#design=/);
});

test("markup in any name stays text, and the page may run no foreign script", async ({ tela, page, browser }) => {
  const markup = (kind: string) => `<img src=x onerror=alert(1) id=${kind}><b>&amp;`;
  const [node, other, type, port, group, policy, input, property] = "n o t c g p i v"
    .split(" ")
    .map((kind) => JSON.stringify(markup(kind)));
  const text = `tosca_definitions_version: tosca_2_0
description: ${node}
capability_types: { ${port}: {} }
group_types: { ${group}: {} }
policy_types: { ${policy}: {} }
node_types:
  ${type}:
    description: ${type}
    properties: { ${property}: { type: string, required: false, description: ${property} } }
    capabilities: { ${port}: ${port} }
    requirements: [${port}: ${port}]
service_template:
  inputs: { ${input}: { type: string, default: ${input} } }
  node_templates:
    ${node}: { type: ${type}, properties: { ${property}: { $get_input: ${input} }, ${other}: 1 }, requirements: [${port}: ${other}] }
    ${other}: { type: ${type} }
  groups: { ${group}: { type: ${group}, members: [${other}] } }
  policies: [${policy}: { type: ${policy}, targets: [${node}] }]
  substitution_mappings: { node_type: ${type}, capabilities: { ${port}: [${node}, ${port}] } }
`;
  await tela.open({ [`${markup("f")}.yaml`]: text });
  const stranger = await Designer.inCleanBrowser(browser, await tela.link());
  expect(await stranger.nodeNames()).toEqual([markup("n"), markup("o")]);
  await stranger.select(markup("n"));
  await expect(stranger.errors).toContainText([markup("o")]);
  await expect(stranger.page).toHaveTitle(`${markup("f")} · Tela`);
  const steps = [
    () => stranger.push("Data flow"),
    () => stranger.tab("Files"),
    () => stranger.rename(markup("o"), markup("r")),
    () => stranger.push("Compare"),
    () => stranger.push("Rehearse"),
    () => stranger.tab("YAML"),
    () => stranger.press("Control+k"),
  ];
  for (const step of steps) {
    await step();
    await expect(stranger.page.locator("img, [onerror], body [id]:not(ul, li)")).toHaveCount(0);
  }
  expect(stranger.faults).toEqual([]);

  await page.evaluate(() =>
    document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" })),
  );
  await expect(page).not.toHaveTitle("ran");
  expect(tela.faults.splice(0)).toEqual([expect.stringContaining("Content Security Policy")]);
});
