// Notes and titled frames on the canvas.

import { Designer, expect, test } from "./designer";

const SERVICE = `tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm: { type: Compute }
    web: { type: WebServer, requirements: [host: vm] }
    spare: { type: Compute }
`;

const handle = (tela: Designer, name: string) => tela.canvas.getByRole("group", { name, exact: true });

async function addNote(tela: Designer, text: string): Promise<void> {
  await tela.push("Add a note");
  await tela.page.getByLabel("Text of the note").fill(text);
  await tela.press("Enter");
}

test.beforeEach(({ tela }) => tela.open({ "main.yaml": SERVICE }));

test("a note is written, moved, changed and removed, and the YAML never changes", async ({ tela, page }) => {
  await addNote(tela, "Ask <b>Ops</b>");
  const note = page.locator(".sticky-note");
  await expect(note).toHaveText("Ask <b>Ops</b>");

  const from = await tela.centre(note);
  await tela.drag(from, { x: from.x + 40, y: from.y + 30 });
  expect((await tela.centre(note)).x).toBeCloseTo(from.x + 40, 0);
  await tela.press("Shift+ArrowRight");
  expect((await tela.centre(note)).x).toBeCloseTo(from.x + 45, 0);

  await handle(tela, "Note: Ask <b>Ops</b>").locator(".grip").dblclick();
  await page.keyboard.type("Agreed");
  await tela.press("Enter");
  await tela.select("spare");
  await handle(tela, "Note: Agreed").locator(".grip").click();
  await tela.press("Delete");
  await expect(note).toHaveCount(0);
  await tela.push("Undo");
  await expect(note).toHaveText("Agreed");
  expect(await tela.yaml()).toBe(SERVICE);
});

test("a frame carries its nodes, and keeps them through Arrange", async ({ tela, page }) => {
  await tela.select("spare");
  await tela.press("Shift+M");
  await page.keyboard.type("Later");
  await tela.press("Enter");
  const before = await tela.layout();
  const title = await tela.centre(handle(tela, "Frame: Later").locator(".grip"));
  await tela.drag(title, { x: title.x + 30, y: title.y + 120 });
  const after = await tela.layout();
  expect([after.vm, after.web]).toEqual([before.vm, before.web]);
  expect(after.spare).not.toBe(before.spare);

  await tela.push("Arrange");
  const [frame, card] = [await tela.centre(page.locator(".titled-frame rect")), await tela.centre(tela.node("spare"))];
  expect(Math.hypot(frame.x - card.x, frame.y - card.y)).toBeLessThan(20);
});

test("a note survives a reload, and is in links and in pictures", async ({ tela, page, browser }) => {
  await addNote(tela, "Two zones by spring");
  await page.reload();
  await expect(page.locator(".sticky-note")).toHaveText("Two zones by spring");
  const other = await Designer.inCleanBrowser(browser, await tela.link());
  await expect(other.page.locator(".sticky-note")).toHaveText("Two zones by spring");
  expect(String(await tela.exported("Picture as SVG"))).toContain("Two zones by spring");
});
