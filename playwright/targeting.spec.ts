// A key or a menu acts on what is selected and in sight, and an edit says what else it took.

import { type Designer, expect, test } from "./designer";

const WIRED = `tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    spare: { type: Compute }
    app:
      type: WebApplication
      requirements:
        - host: web  # pinned
    vm: { type: Compute }
    web:
      type: WebServer
      requirements:
        - host:
            node: vm
            relationship: { type: HostedOn, interfaces: { Configure: { inputs: { mode: fast } } } }
  groups:
    front: { type: tosca.groups.Root, members: [web, app] }
  policies:
    - grow: { type: tosca.policies.Scaling, targets: [web] }
`;

const selected = (tela: Designer) => tela.page.locator("[data-node][aria-current=true]");
const names = async (tela: Designer) => (await tela.nodeNames()).sort();

async function find(tela: Designer, name: string): Promise<void> {
  await tela.press("/");
  await tela.page.keyboard.type(name);
  await tela.press("Enter");
}

/** Keeps the worker's answers back until the returned function is called. */
async function holdAnswers(tela: Designer): Promise<() => Promise<void>> {
  const held = await tela.page.workers()[0]?.evaluateHandle(() => {
    const [post, answers] = [self.postMessage.bind(self), [] as unknown[]];
    self.postMessage = (answer: unknown) => void answers.push(answer);
    return () => {
      self.postMessage = post;
      for (const answer of answers) post(answer);
    };
  });
  return async () => {
    await held?.evaluate((release) => release());
    await tela.settle();
  };
}

test.beforeEach(({ tela }) => tela.open({ "wired.yaml": WIRED }));

test("Tab brings each card into view, and a click still hits the card under the pointer", async ({ tela, page }) => {
  for (let step = 0; step < 5; step++) await tela.push("Zoom in");
  await tela.canvas.focus();
  for (let step = 0; step < 3; step++) {
    await tela.press("Tab");
    await expect(page.locator("[data-node]:focus")).toBeInViewport({ ratio: 0.9 });
    const scrolled = await page
      .locator(".surface, .canvas, body, html")
      .evaluateAll((all) => all.map((box) => box.scrollTop + box.scrollLeft));
    expect(scrolled).toEqual([0, 0, 0, 0]);
  }
  await tela.push("Fit");
  for (const name of ["app", "web", "vm", "spare"]) {
    await tela.click(await tela.centre(tela.node(name)));
    await expect(selected(tela)).toHaveAttribute("data-node", name);
  }
});

for (const key of ["Shift+F10", "ContextMenu"]) {
  test(`${key} opens the menu of the selection, wherever that is`, async ({ tela, page }) => {
    await tela.select("web");
    await find(tela, "spare");
    await tela.press(key);
    await page.getByRole("menuitem", { name: "Delete" }).click();
    await expect.poll(() => names(tela)).toEqual(["app", "vm", "web"]);

    await tela.canvas.focus();
    await tela.press(key);
    await expect(page.getByRole("menuitem", { name: "Add a node" })).toBeVisible();
    await expect(selected(tela)).toHaveCount(0);
  });
}

test("a card that has the focus does not take the selection back", async ({ tela }) => {
  await tela.node("spare").focus();
  await tela.press("Control+d");
  await expect(selected(tela)).toHaveAttribute("data-node", "spare_2");
  await tela.press("Delete");
  expect(await tela.yaml()).toBe(WIRED);
});

test("in the focus view, Select all takes only the nodes that are shown", async ({ tela }) => {
  await tela.select("web");
  await tela.press("o");
  expect(await names(tela)).toEqual(["app", "vm", "web"]);
  await tela.press("Control+a");
  await tela.press("Delete");
  expect(await names(tela)).toEqual(["spare"]);
});

test("the focus follows a node that is found, and ends for one that is made outside it", async ({ tela }) => {
  await tela.select("web");
  await tela.press("o");
  await find(tela, "spare");
  expect(await names(tela)).toEqual(["spare"]);
  await tela.press("Control+d");
  await expect(selected(tela)).toHaveAttribute("data-node", "spare_2");
  await expect(tela.node("web")).toBeVisible();
});

test("no key reaches a node from the tree of types, nor a type from the canvas", async ({ tela, page }) => {
  const layout = await tela.layout();
  await tela.select("web");
  await tela.press("t");
  for (const key of ["ArrowRight", "Control+d", "Control+x", "Delete", "Control+a", "Delete", "n"])
    await tela.press(key);
  await tela.press("1");
  expect([await tela.yaml(), await tela.layout()]).toEqual([WIRED, layout]);

  // The cursor selects the type that it is in.
  await tela.append("node_types:\n  Mine: { derived_from: Compute }");
  await tela.settle();
  await tela.press("ArrowLeft");
  await expect(page.locator(".cm-selected-subject")).toContainText("Mine");
  await tela.canvas.focus();
  await tela.press("Delete");
  expect(await tela.yaml()).toContain("Mine");
});

test("what a folded host hides is neither selected nor deleted", async ({ tela }) => {
  await tela.push("Nest");
  await tela.select("app");
  await tela.click(await tela.centre(tela.shape("Fold vm")));
  await tela.press("Delete");
  expect(await tela.yaml()).toBe(WIRED);
  await tela.press("Control+a");
  await tela.press("Delete");
  expect(await names(tela)).toEqual(["app", "web"]);
});

for (const mode of ["Rehearse", "Compare"]) {
  test(`no key changes or selects the design in the mode ${mode}`, async ({ tela }) => {
    await tela.select("spare");
    await tela.press("Control+c");
    await tela.press(mode === "Rehearse" ? "2" : "3");
    for (const key of ["Control+x", "Control+v", "Control+d", "Delete", "Control+a", "Delete"]) await tela.press(key);
    await tela.press("1");
    await expect(selected(tela)).toHaveAttribute("data-node", "spare");
    expect(await tela.yaml()).toBe(WIRED);
  });
}

test("the clipboard's keys do nothing behind a dialog or a menu", async ({ tela, page }) => {
  await tela.select("vm");
  await tela.press("Control+c");
  await tela.select("spare");
  for (const opener of ["?", "Shift+F10"]) {
    await tela.press(opener);
    await expect(page.getByRole("dialog")).toBeVisible();
    for (const key of ["Control+c", "Control+x", "Control+v", "Delete"]) await tela.press(key);
    await tela.press("Escape");
    expect(await tela.yaml()).toBe(WIRED);
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("vm: { type: Compute }\n");
  }
});

test("a key that has to wait for the worker does not act on what is selected later", async ({ tela, page }) => {
  await tela.select("spare");
  const release = await holdAnswers(tela);
  await tela.node("app").click();
  await page.keyboard.press("Delete");
  await page.keyboard.press("Control+a");
  await release();
  expect(await names(tela)).toEqual(["spare", "vm", "web"]);
});

test("a node that is cut and pasted back has its relationships, groups and policies", async ({ tela, page }) => {
  await tela.select("web");
  await tela.press("Control+x");
  await expect(page.locator(".toast")).toHaveText(
    "Deleted web, with 1 requirement and 2 memberships. No node is left in the policy grow.",
  );
  await expect(tela.problems.and(page.locator("[data-rule=policy-reaches-nothing]"))).toContainText("grow");
  await tela.press("Control+v");
  await expect(page.locator(".toast")).toHaveText("Restored 1 requirement and 2 memberships.");
  expect(await tela.yaml()).toBe(WIRED);
});

test("Cut takes only what the clipboard gets", async ({ tela, page }) => {
  await tela.click(await tela.on("web › host → vm"));
  await tela.node("spare").click({ modifiers: ["Shift"] });
  await expect(page.getByText("2 things selected")).toBeVisible();
  await tela.press("Control+x");
  expect(await tela.yaml()).toBe(WIRED.replace("    spare: { type: Compute }\n", ""));
});

test("a duplicate joins the groups and policies of its original", async ({ tela }) => {
  await tela.select("web");
  await tela.press("Control+d");
  expect(await tela.yaml()).toMatch(/members: \[web, app, web_2\].*targets: \[web, web_2\]/s);
});

test("a node that is dragged off its host keeps the settings for the next", async ({ tela, page }) => {
  await tela.push("Nest");
  const title = (node: string) => tela.node(node).locator(".title");
  const { x, y } = (await tela.canvas.boundingBox()) ?? { x: 0, y: 0 };
  await tela.drag(title("web"), { x: x + 60, y: y + 30 });
  await expect(page.locator(".toast")).toHaveText("host of web has no target now. Its settings stay for the next one.");
  expect(await tela.yaml()).toContain("mode: fast");
  await expect(tela.errors).toHaveCount(0);
  await tela.push("Fit");
  await tela.drag(title("web"), title("spare"));
  expect(await tela.yaml()).toMatch(/- host:\n +node: spare\n +relationship: .*mode: fast/);
});

test("a 1.3 topology that is pasted into 2.0 is converted, with its inputs and outputs", async ({ tela, page }) => {
  const topology = `topology_template:
  inputs:
    cpus: { type: integer, default: 2 }
  node_templates:
    box:
      type: tosca.nodes.Compute
      capabilities: { host: { properties: { num_cpus: { get_input: cpus } } } }
  outputs:
    address: { value: { get_attribute: [box, public_address] } }
`;
  await tela.menu("New", "Empty TOSCA 2.0 project");
  await page.evaluate((text) => navigator.clipboard.writeText(text), topology);
  await tela.canvas.focus();
  await tela.press("Control+v");
  await expect(page.locator(".toast")).toHaveText(
    "Pasted 1 input, 1 node and 1 output. Converted from TOSCA 1.x to 2.0.",
  );
  expect(await tela.yaml()).toMatch(
    /cpus: .*type: Compute\n.*\$get_input: cpus.*\$get_attribute: \[box, public_address\]/s,
  );
  await expect(page.getByText("No problems")).toBeVisible();
});
