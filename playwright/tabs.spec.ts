// One project in several tabs.

import type { BrowserContext } from "@playwright/test";
import { Designer, expect, test } from "./designer";
import { unzip } from "./packages";
import { type Contents, Store, type StoredDesign, setHidden } from "./stored";

const HEADER = "tosca_definitions_version: tosca_2_0\n";
const PROJECT = {
  "main.yaml": `${HEADER}imports: [types.yaml]\nservice_template:\n  node_templates:\n    job: { type: Job }\n`,
  "types.yaml": `${HEADER}node_types: { Job: {} }\n`,
};
const IMAGE = Buffer.from([0, 255, 1]);

async function anotherTab(context: BrowserContext): Promise<Designer> {
  const tab = new Designer(await context.newPage());
  await tab.visit();
  return tab;
}

async function openFile(tab: Designer, name: string): Promise<void> {
  await tab.tab("Files");
  await tab.files.filter({ hasText: name }).click();
  await tab.settle();
}

async function addImage(tab: Designer, name: string): Promise<void> {
  await tab.tab("Files");
  await tab.pick(() => tab.button("Add files…").click(), { [name]: Buffer.concat([IMAGE, Buffer.from(name)]) });
}

async function deleteProject(tab: Designer): Promise<void> {
  await tab.page.getByTitle("Projects").click();
  await tab.push("Delete this project");
}

/** Whether there was anything in the bin. */
async function openBin(tab: Designer): Promise<boolean> {
  await tab.page.getByTitle("Projects").click();
  await tab.settle();
  const bin = tab.page.getByText("Deleted, and kept for 30 days");
  const isFilled = await bin.isVisible();
  if (isFilled) await bin.click();
  return isFilled;
}

test("an old tab does not overwrite a newer one", async ({ tela, page, context }) => {
  await setHidden(page, true);
  const other = await anotherTab(context);
  await other.rename("nginx", "newer");
  await tela.rename("nginx", "older");
  await expect(page.getByRole("status")).toContainText("your version goes on as Web shop (copy)");
  await page.getByRole("status").getByRole("button", { name: "Compare" }).click();
  await expect(page.getByRole("listitem", { name: "renamed node older" })).toContainText("newer → older");
  await other.page.reload();
  await expect(other.node("newer")).toBeVisible();
  await page.reload();
  await expect(tela.node("older")).toBeVisible();
});

test("a tab follows another while it is in sight, and catches up when it comes back", async ({
  tela,
  page,
  context,
}) => {
  const other = await anotherTab(context);
  await other.rename("nginx", "newer");
  await expect(tela.node("newer")).toBeVisible();
  await setHidden(page, true);
  await other.rename("newer", "newest");
  await setHidden(page, false);
  await tela.rename("newest", "last");
  await expect(other.node("last")).toBeVisible();
  await expect(page).toHaveTitle("Web shop · Tela");
});

test("looking around in one tab costs the other nothing, even as that closes", async ({ tela, page, context }) => {
  await tela.open(PROJECT);
  await setHidden(page, true);
  const [other, store] = [await anotherTab(context), await Store.of(context)];
  await openFile(tela, "types.yaml");
  await other.append("# First\n");
  await other.settle();
  await store.stalled(async () => {
    await other.append("# Last\n");
    await expect(other.page.getByText("Saving…")).toBeVisible();
    await other.page.close();
  });
  await expect.poll(async () => (await store.contents()).rescued.length).toBe(1);

  await openFile(tela, "main.yaml");
  await expect.poll(() => tela.yaml()).toBe(`${PROJECT["main.yaml"]}# First\n# Last\n`);
  const { designs, rescued } = await store.contents();
  expect([designs.map(({ name }) => name).sort(), rescued]).toEqual([["Web shop", "main"], []]);
});

test("a project that another tab removes for good says so, and comes back whole", async ({ tela, page, context }) => {
  await tela.open(PROJECT);
  await addImage(tela, "logo.png");
  await tela.visit();
  const other = await anotherTab(context);
  await deleteProject(other);
  await openBin(other);
  await other.push("Remove these for good");
  await expect(page.getByText("Deleted in another tab")).toBeVisible();

  await tela.rename("job", "kept");
  await expect(page.getByText("Deleted in another tab")).toHaveCount(0);
  await tela.visit();
  expect(unzip(await tela.exported("all files as they are"))["logo.png"]?.subarray(0, 3)).toEqual(IMAGE);
});

test("emptying an outdated bin spares a project that was taken out of it", async ({ tela, page, context }) => {
  await tela.open(PROJECT);
  const other = await anotherTab(context);
  await deleteProject(other);
  await openBin(other);
  await setHidden(other.page, true);
  await page.getByRole("button", { name: "Keep it" }).click();
  await tela.settle();
  await other.push("Remove these for good");
  await tela.visit();
  await expect(tela.node("job")).toBeVisible();
});

/** A linear congruential generator of whole numbers below a bound. */
function seeded(seed: number): (bound: number) => number {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

/** Each edit leaves a mark of its own: a comment, or the name of an image. */
function marks(designs: StoredDesign[]): Set<string> {
  return new Set(JSON.stringify(designs.map(({ files, binaries }) => [files, binaries])).match(/edit-\d+/g));
}

function lackingBlobs({ designs, versions, blobKeys }: Contents): string[] {
  const keys = ({ key, binaries = {} }: StoredDesign) =>
    Object.values(binaries).map((content) => `${key.split("/")[0]}/${content}`);
  return [...designs, ...versions].flatMap(keys).filter((key) => !blobKeys.includes(key));
}

const STEPS = [
  ...["type", "type", "type", "image", "type and close", "type and close", "type and reload"],
  ...["undo", "undo", "look", "look", "reload", "restore", "restore", "delete", "empty the bin"],
] as const;

for (const seed of [1, 2]) {
  test(`no acknowledged edit is lost in random steps of two tabs, seed ${seed}`, async ({ tela, context }) => {
    test.slow();
    const random = seeded(seed);
    await tela.open(PROJECT);
    const store = await Store.of(context);
    const tabs = [tela, await anotherTab(context)].map((tab) => ({ tab, typed: new Set<string>() }));
    /** The marks that some project must have, and those for which a version will do. */
    const [current, replaced] = [new Set<string>(), new Set<string>()];
    const played: string[] = [];

    const steps = [...STEPS, ...STEPS];
    while (steps.length > 0) {
      const [which, [step], mark] = [random(2), steps.splice(random(steps.length), 1), `edit-${steps.length}`];
      for (const { tab } of tabs) await setHidden(tab.page, random(3) > 0);
      for (const { tab } of tabs) await tab.settle();
      const player = tabs[which] as (typeof tabs)[number];
      const { tab, typed } = player;
      const before = await store.contents();
      played.push(`${"AB"[which]}: ${step}`);

      const type = async () => {
        await tab.append(`# ${mark}\n`);
        await expect(tab.page.getByRole("textbox", { name: "YAML" })).toContainText(mark);
      };
      if (step === "type") await type();
      if (step === "image") await addImage(tab, `${mark}.png`);
      if (step === "type and close" || step === "type and reload") {
        await tab.tab("YAML");
        await store.stalled(async () => {
          await tab.page.getByRole("textbox", { name: "YAML" }).press("Control+End");
          await tab.page.keyboard.insertText(`# ${mark}\n`);
          await expect(tab.page.getByText("Saving…")).toBeVisible();
          await (step === "type and close" ? tab.page.close() : tab.page.reload());
        });
        if (step === "type and close") {
          // The other tab is used first, before any visit can finish the write.
          const other = tabs[1 - which]?.tab as Designer;
          await other.tab("Files");
          await other.files.filter({ hasText: ".yaml" }).last().click();
          await other.settle();
          player.tab = await anotherTab(context);
        }
      }
      if (step === "undo") await tab.press("Control+z");
      if (step === "reload") await tab.visit();
      if (step === "look") {
        await tab.tab("Files");
        const files = tab.files.filter({ hasText: ".yaml" });
        await files.nth(random(await files.count())).click();
      }
      if (step === "restore") {
        await tab.menu("Open", "Earlier versions");
        const versions = tab.page.getByRole("button", { name: /^Restore version/ });
        const count = await versions.count();
        await (count > 0 ? versions.nth(random(count)).click() : tab.press("Escape"));
      }
      if (step === "delete") await deleteProject(tab);
      if (step === "empty the bin") {
        if (await openBin(tab)) await tab.push("Remove these for good");
        await tab.press("Escape");
      }
      for (const { tab } of [player, ...tabs]) await tab.settle();

      if (step?.startsWith("type") || step === "image") {
        current.add(mark);
        typed.add(mark);
      }
      const after = await store.contents();
      const [inProjects, inVersions] = [marks([...after.designs, ...after.rescued]), marks(after.versions)];
      const isBinned = ({ key }: StoredDesign) => before.binned.includes(key.split("/")[0] ?? "");
      const emptied = marks(step === "empty the bin" ? [...before.designs, ...before.versions].filter(isBinned) : []);
      const isGivenUp = (mark: string) => emptied.has(mark) || (step === "undo" && typed.has(mark));
      for (const mark of [...current, ...replaced].filter((mark) => !inProjects.has(mark))) {
        const mayBeVersion = replaced.has(mark) || step === "restore" || isGivenUp(mark);
        expect(isGivenUp(mark) || (mayBeVersion && inVersions.has(mark)), `${mark} after ${played.join(", ")}`).toBe(
          true,
        );
        current.delete(mark);
        if (isGivenUp(mark)) replaced.delete(mark);
        else replaced.add(mark);
      }
      expect(lackingBlobs(after), played.join(", ")).toEqual([]);
    }

    await anotherTab(context);
    const { designs, versions, rescued } = await store.contents();
    expect(rescued).toEqual([]);
    expect([...marks(designs)]).toEqual(expect.arrayContaining([...current]));
    expect([...marks([...designs, ...versions])]).toEqual(expect.arrayContaining([...replaced]));
    expect(tabs.flatMap(({ tab }) => tab.faults)).toEqual([]);
  });
}
