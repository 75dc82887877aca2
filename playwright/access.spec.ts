// The page by keyboard alone, and as axe-core judges it.

import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./designer";

test("a service is drawn, fixed, exported and shared by keyboard alone", async ({ tela, page }) => {
  const choose = async (key: string | undefined, ...answers: string[]) => {
    if (key) await tela.press(key);
    for (const answer of answers) {
      await page.keyboard.type(answer);
      await tela.press("Enter");
    }
  };
  await choose("Control+k", "New project");
  await page.getByRole("button", { name: "I do not know yet" }).focus();
  await tela.press("Enter");
  await choose("a", "Compute");
  await choose("a", "DBMS");
  await choose("l", "host", "compute");
  await choose("a", "Database");
  await choose("F2", "orders");
  await choose("l", "host", "dbms");
  await choose("/", "dbms");
  for (const key of ["Alt+ArrowRight", "Alt+ArrowLeft", "Alt+ArrowUp", "Alt+ArrowDown"]) await tela.press(key);
  await expect(page.locator("[data-node][aria-current=true]")).toHaveCount(1);
  await choose("/", "orders");
  await expect(tela.errors).toHaveText([/orders needs the property name/, /orders needs the property port/]);
  for (const [name, value] of Object.entries({ name: "shop", port: "5432" })) {
    const hasFocus = () => tela.field(name).evaluate((field) => field.matches(":focus-visible"));
    for (let tabs = 0; tabs < 40 && !(await hasFocus()); tabs++) await page.keyboard.press("Tab");
    await choose(undefined, value);
  }
  await expect(tela.problems).toHaveCount(0);
  expect(await tela.yaml()).toContain(`    dbms:
      type: DBMS
      requirements:
        - host: compute
    orders:
      type: Database
      properties:
        name: shop
        port: 5432
      requirements:
        - host: dbms
`);
  await choose("Control+k", "Share");
  await tela.press("Enter");
  await expect(tela.button("Copied")).toBeFocused();
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe-core finds nothing serious in the ${colorScheme} theme`, async ({ tela, page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    const steps = {
      start: async () => {},
      form: async () => {
        await tela.menu("New", "Scripts, groups and policies");
        await tela.select("worker");
        await tela.push("Data flow");
      },
      text: async () => {
        await tela.append("oops: 1\n");
        await tela.tab("Files");
      },
      comparison: async () => {
        await tela.rename("worker", "runner");
        await tela.push("Compare");
      },
      rehearsal: async () => {
        await tela.push("Rehearse");
        await tela.mark("runner", "Failing");
      },
      types: async () => {
        await tela.menu("New", "Wiki in TOSCA 1.3");
        await tela.push("Types");
        await tela.tab("Inspector");
        await tela.type("example.Wiki").click();
        await tela.settle();
      },
      upgrade: async () => {
        await tela.press("Escape");
        await tela.push("Upgrade to TOSCA 2.0…");
      },
      boundary: async () => {
        await tela.push("Cancel");
        await tela.menu("New", "Abstract node");
        await tela.enter("search");
        await tela.push("Nest");
      },
      picker: () => tela.press("Control+k"),
      projects: () => tela.option("Projects"),
    };
    const findings: string[] = [];
    for (const [name, step] of Object.entries(steps)) {
      await step();
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      findings.push(
        ...serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${name}: ${id}: ${html.slice(0, 120)}`)),
      );
    }
    expect(findings).toEqual([]);
  });
}
