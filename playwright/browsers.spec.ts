// The main flows in Firefox and WebKit. Every other test runs in Chromium.

import { mkdir, writeFile } from "node:fs/promises";
import { test as base, expect } from "@playwright/test";
import { Key } from "selenium-webdriver";
import { BROWSERS, DrivenDesigner } from "./webdriver";

for (const browser of Object.keys(BROWSERS) as (keyof typeof BROWSERS)[]) {
  const test = base.extend<{ tela: DrivenDesigner }>({
    tela: async ({ baseURL }, use, info) => {
      const tela = await DrivenDesigner.start(browser);
      try {
        await tela.visit(baseURL ?? "");
        await tela.push("Dismiss");
        await use(tela);
        await mkdir(info.outputDir, { recursive: true });
        await writeFile(info.outputPath("end.png"), await tela.driver.takeScreenshot(), "base64");
      } finally {
        await tela.stop();
      }
    },
  });

  test(`${browser}: a design is drawn, copied, undone, and still there after a restart of the page`, async ({
    tela,
    baseURL,
  }) => {
    await tela.push("Add DBMS");
    await tela.type(Key.F2, "archive", Key.ENTER);
    await tela.push("Fit");
    await tela.drag(tela.find("[data-node=archive] [data-requirement=host]"), tela.node("data_vm"));
    await tela.find("[aria-label='archive › host → data_vm']");

    await tela.click(tela.node("archive"));
    await tela.withControl("x");
    expect(await tela.texts("[data-node=archive]")).toEqual([]);
    await tela.withControl("z");
    await tela.node("archive");

    await tela.visit(baseURL ?? "");
    await tela.find("[aria-label='archive › host → data_vm']");
    expect(await tela.texts("[data-rule]")).toEqual([]);
  });

  test(`${browser}: typed YAML is checked, and a link brings it back to rehearse`, async ({ tela }) => {
    await tela.push("YAML");
    await tela.click(tela.find("[role=textbox][aria-label=YAML] .cm-line"));
    await tela.withControl(Key.END);
    await tela.type("colour: red");
    await expect.poll(async () => (await tela.texts("[data-severity=error]")).join()).toContain("colour");
    await tela.type(Key.HOME, "# ");
    await expect.poll(() => tela.texts("[data-rule]")).toEqual([]);

    await tela.push("Share");
    const link = await (await tela.find("dialog [aria-label=Link]")).getAttribute("value");
    await tela.visit(link ?? "");
    await tela.push("YAML");
    await tela.click(tela.find("[role=textbox][aria-label=YAML] .cm-line"));
    await tela.withControl(Key.END);
    expect((await tela.texts(".cm-line")).join("\n")).toContain("# colour: red");
    await tela.push("Rehearse");
    await tela.find("[aria-label='orders: applied']");
  });

  test(`${browser}: a note is written, and a workflow is started and extended`, async ({ tela }) => {
    await tela.push("Add a note");
    await tela.type("Two zones", Key.ENTER);
    await tela.find("[aria-label='Note: Two zones']");
    await tela.type("w", "plan of a deployment", Key.ENTER);
    await tela.click(tela.node("deploy_balancer"));
    await tela.push("Add nginx");
    await tela.find("[aria-label^='deploy_balancer › on_success']");
  });
}
