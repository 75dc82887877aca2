// What the text pane knows of TOSCA.

import { type Designer, expect, test } from "./designer";

const SERVICE = `tosca_definitions_version: tosca_2_0
imports:
  - profile: org.oasis-open.simple:2.0
service_template:
  inputs:
    cpus: { type: integer, default: 4, description: How many. }
  node_templates:
    vm:
      type: Compute
      capabilities:
        host:
          properties:
            num_cpus: { $get_input: cpus }
`;

const offers = (tela: Designer) => tela.page.getByRole("listbox", { name: "Completions" }).getByRole("option");

/** Waits for a word to be the one on offer, and takes it. */
async function take(tela: Designer, word: string, key = "Enter"): Promise<void> {
  await expect(offers(tela).first()).toContainText(word);
  // The list ignores keys for a moment after it opens.
  await tela.page.waitForTimeout(120);
  await tela.press(key);
}

/** The middle of the last place at which a word stands. */
function middleOf(tela: Designer, word: string): Promise<{ x: number; y: number }> {
  return tela.page.getByRole("textbox", { name: "YAML" }).evaluate((content, word) => {
    const [walker, range] = [document.createTreeWalker(content, NodeFilter.SHOW_TEXT), new Range()];
    for (let text = walker.nextNode(); text; text = walker.nextNode()) {
      const at = text.textContent?.lastIndexOf(word) ?? -1;
      if (at < 0) continue;
      range.setStart(text, at);
      range.setEnd(text, at + word.length);
    }
    const { x, y, width, height } = range.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  }, word);
}

test("a node is written with completions, also while its line is half typed", async ({ tela, page }) => {
  await tela.open({ "main.yaml": SERVICE });
  await tela.append("    db:");
  await page.keyboard.type("\nty");
  await take(tela, "type");
  await page.keyboard.type("DBM");
  await take(tela, "DBMS");
  await page.keyboard.type("\nreq");
  await take(tela, "requirements");
  await take(tela, "host", "Tab");
  await expect(offers(tela)).toHaveText([/^vm/, /^Compute/]);
  await take(tela, "vm", "Tab");
  await page.keyboard.insertText("\n      properties: { port: { $get_property: [vm, CAPABILITY, host, ");
  await page.keyboard.type("num");
  await take(tela, "num_cpus");
  await page.keyboard.type("] } }");
  expect(await tela.yaml()).toBe(`${SERVICE}    db:
      type: DBMS
      requirements:
        - host: vm
      properties: { port: { $get_property: [vm, CAPABILITY, host, num_cpus] } }`);
  await expect(tela.problems).toHaveCount(0);
});

test("Enter leaves a word alone that is whole, or only part of what is on offer", async ({ tela, page }) => {
  const nodes = `${SERVICE}    app: { type: Root }\n    application: { type: Root }\n    db:\n      type: Root\n      requirements:\n`;
  for (const [text, word] of [
    [nodes, "app"],
    [nodes.replaceAll(" app", " my"), "app"],
    [nodes.replace("application", "db_two"), "db"],
  ] as const) {
    await tela.open({ "main.yaml": text });
    await tela.append("        - dependency:");
    await page.keyboard.type(` ${word}`);
    await take(tela, "");
    expect((await tela.yaml()).trimEnd()).toBe(`${text}        - dependency: ${word}`);
  }
});

test("a completion inside a word replaces all of it", async ({ tela, page }) => {
  await tela.open({ "main.yaml": SERVICE });
  for (const key of ["Enter", "Tab"]) {
    await tela.append("");
    for (const step of [...Array(5).fill("ArrowUp"), "End", ...Array(4).fill("ArrowLeft"), "Control+Space"]) {
      await page.keyboard.press(step);
    }
    await take(tela, "Compute", key);
    await page.keyboard.type(" ");
    expect(await tela.yaml()).toBe(SERVICE.replace("Compute", "Compute "));
    await tela.press("Backspace");
  }
});

test("a name is explained, found, renamed and followed into a built-in profile", async ({ tela, page }) => {
  await tela.open({ "main.yaml": SERVICE });
  await tela.tab("YAML");
  const { x, y } = await middleOf(tela, "num_cpus");
  await page.mouse.move(x, y);
  await expect(page.getByRole("tooltip")).toHaveText(/property num_cpus.*typeinteger, optional.*value4/);

  await tela.click(await middleOf(tela, "cpus"));
  await tela.press("Control+i");
  await expect(page.getByRole("tooltip")).toContainText("How many.");
  await tela.press("Shift+F12");
  await expect(page.getByRole("dialog").getByRole("option")).toHaveText([/main.yaml:6/, /main.yaml:13/]);
  await tela.press("Enter");
  await tela.press("F2");
  await tela.answer("cores");
  expect(await tela.yaml()).toBe(SERVICE.replace(" cpus:", " cores:").replace(": cpus", ": cores"));

  await tela.click(await middleOf(tela, "Compute"));
  await tela.press("F12");
  await expect(page.getByRole("heading", { name: "simple-2.0.yaml, built in" })).toBeVisible();
  await expect.poll(() => page.evaluate(() => getSelection()?.toString())).toBe("Compute");
  await page.keyboard.type("x");
  await tela.push("Close");
  await expect(tela.problems).toHaveCount(0);

  await tela.click(await middleOf(tela, "vm"));
  await tela.press("Control+Shift+BracketLeft");
  await expect(page.getByRole("textbox", { name: "YAML" })).not.toContainText("num_cpus");
});
