// The problem list: its groups, "Fix all", other places, and rules that are turned off.

import AxeBuilder from "@axe-core/playwright";
import { Designer, expect, test } from "./designer";

const HEAD = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
const service = (nodes: string[], header = "") =>
  `${HEAD}${header}topology_template:\n  node_templates:\n${nodes.map((node, n) => `    n${n}: ${node}\n`).join("")}`;

test("problems of one rule and file are one group, which is fixed as one step", async ({ tela, page }) => {
  // The same typo in several places would be one problem.
  const typos = ["Compuet", "Copmute", "Comptue", "Cmopute", "Comupte", "Computee", "Compte"];
  const text = service([...typos.map((typo) => `{ type: ${typo} }  # big`), "{ type: Compute, directives: [ours] }"]);
  await tela.open({ "main.yaml": text });
  const group = page.getByRole("group", { name: "unknown-type in main.yaml" });
  await expect(group).toContainText("7 problems");
  await expect(tela.errors).toHaveCount(2);
  await tela.push("Show 5 more");
  await expect(tela.errors).toHaveCount(7);
  expect((await new AxeBuilder({ page }).include(".problems").analyze()).violations).toEqual([]);

  await group.getByRole("button", { name: "Fix all" }).click();
  await tela.settle();
  await expect(page.getByRole("status")).toContainText("Made 7 fixes.");
  await expect(tela.problems).toHaveAttribute("data-rule", "unknown-directive");
  expect(await tela.yaml()).toBe(typos.reduce((fixed, typo) => fixed.replace(typo, "Compute"), text));
  await tela.press("Control+z");
  expect(await tela.yaml()).toBe(text);
});

test("the other places of a problem are links, also into another file", async ({ tela, page }) => {
  const port = "port: { type: integer, constraints: [greater_than: 1023] }";
  const nodes = ["{ type: Web, properties: { port: 80 } }"];
  await tela.open({
    "main.yaml": service(nodes, "imports: [types.yaml]\n"),
    "types.yaml": `${HEAD}node_types:\n  Web:\n    properties:\n      ${port}\n`,
  });
  const selected = () => page.evaluate(() => getSelection()?.toString());
  await expect(tela.problems).toContainText("the condition is here: types.yaml:5");
  await tela.problems.getByRole("link", { name: "types.yaml:5" }).click();
  await expect.poll(selected).toBe("greater_than: 1023");
});

test("a rule that is turned off is written to tela.yaml, shows, and travels in links", async ({
  tela,
  page,
  browser,
}) => {
  await tela.open({ "main.yaml": service(["{ type: Compute, directives: [ours] }"]) });
  await tela.push("Turn this rule off");
  await expect(page.getByText("No problems")).toBeVisible();
  await tela.menu("1 rule off", "Edit the settings");
  expect(await tela.yaml()).toBe("tela: 1\nrules:\n  unknown-directive: off\n");

  const colleague = await Designer.inCleanBrowser(browser, await tela.link());
  await expect(colleague.problems).toHaveCount(0);
  await colleague.menu("1 rule off", "Turn unknown-directive on again");
  await expect(colleague.problems).toHaveCount(1);

  await tela.press("Control+z");
  await expect(tela.problems).toHaveCount(1);
  await expect(tela.button("1 rule off")).toHaveCount(0);
});

test("a mistake in the settings leads to its place, and their comments survive", async ({ tela, page }) => {
  const settings = "tela: 1\n# Ours\nrules:\n  unknown-typ: warning  # for now\n";
  await tela.open({ "tela.yaml": settings, "main.tosca": service(["{ type: Compute, directives: [ours] }"]) });
  await expect(tela.node("n0")).toBeVisible();
  await page.locator("[data-rule=settings] .problem").click();
  await expect.poll(() => page.evaluate(() => getSelection()?.toString())).toBe("unknown-typ");
  await expect(tela.node("n0")).toBeVisible();
  await tela.push("Change to unknown-type");
  await tela.push("Turn this rule off");
  await expect(tela.problems).toHaveCount(0);
  expect(await tela.yaml()).toBe(`${settings.replace("-typ", "-type")}  unknown-directive: off\n`);
});
