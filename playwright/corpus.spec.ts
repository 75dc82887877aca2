// The main job on public TOSCA files, which are not part of the project. TELA_CORPUS names their folder.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { Designer, expect, test } from "./designer";
import { unzip, zip } from "./packages";

const corpus = process.env.TELA_CORPUS ?? "";
test.skip(corpus === "", "TELA_CORPUS is not set");

const CASES = [
  {
    path: "tosca-parser/samples/tests/data/tosca_single_instance_wordpress.yaml",
    imports: ["tosca-parser/samples/tests/data/custom_types/wordpress.yaml"],
    nodes: 5,
    errors: [],
    edit: ["webserver", "dependency", "mysql_dbms"],
  },
  {
    path: "oasis/examples/online_boutique/main.yaml",
    profiles: "oasis/profiles",
    nodes: 11,
    errors: [],
    edit: ["recommend", "endpoint", "cart"],
  },
  {
    path: "oasis/examples/substitutions/microservice/main.yaml",
    profiles: "oasis/profiles",
    nodes: 4,
    // A fault of the file: an integer is given to a type that derives from string, which 2.0 section 9.1.1 forbids.
    errors: [/targetPort is of type IntOrString, but this gives Port/],
    rename: ["deployment", "rollout"],
  },
  {
    path: "oasis/examples/1.3/examples-from-spec/mysql/mysql.yaml",
    imports: ["oasis/examples/1.3/examples-from-spec/mysql/non-normative-types.yaml"],
    nodes: 2,
    errors: [],
    edit: ["mysql", "dependency", "db_server"],
  },
];

for (const { path, imports, profiles, nodes, errors, edit, rename } of CASES) {
  test(`${path} opens, takes an edit, and comes back from its link`, async ({ tela, page, browser }) => {
    await tela.open([path, ...(imports ?? [])].map((file) => join(corpus, file)));
    if (profiles) {
      await tela.pick(
        () => tela.problems.getByRole("button", { name: "Find in a folder…" }).first().click(),
        join(corpus, profiles),
      );
    }
    await expect(tela.errors).toHaveText(errors);
    await tela.settle();
    await expect(page.locator("[data-node]")).toHaveCount(nodes);
    for (const name of await tela.nodeNames()) await expect(tela.node(name ?? "")).toBeInViewport({ ratio: 0.99 });
    expect(Number.parseInt((await page.getByTitle("Zoom to 100%").textContent()) ?? "", 10)).toBeGreaterThanOrEqual(60);
    const original = readFileSync(join(corpus, path), "utf8");
    expect(await tela.yaml()).toBe(original);

    if (edit) {
      const [source = "", requirement = "", target = ""] = edit;
      await tela.drag(await tela.optionalPort(source, requirement), tela.node(target));
      const [before, after] = [original.split("\n"), (await tela.yaml()).split("\n")];
      const at = after.findIndex((line, index) => line !== before[index]);
      expect(after).toEqual(before.toSpliced(at, 0, `        - ${requirement}: ${target}`));
    }
    if (rename) {
      const [old = "", name = ""] = rename;
      await tela.rename(old, name);
      expect(await tela.yaml()).toBe(original.replace(`    ${old}:`, `    ${name}:`).replace(`[${old},`, `[${name},`));
    }

    const colleague = await Designer.inCleanBrowser(browser, await tela.link());
    await expect(colleague.page.locator("[data-node]")).toHaveCount(nodes);
    expect(await colleague.yaml()).toBe(await tela.yaml());
    expect(await colleague.layout()).toEqual(await tela.layout());
    expect(await colleague.problems.allTextContents()).toEqual(await tela.problems.allTextContents());
  });
}

test("a link from the command opens in the page, with its profiles", async ({ tela, page, baseURL }) => {
  const command = join(import.meta.dirname, "../target/release/tela");
  const flags = ["--profiles", join(corpus, "oasis/profiles"), "--base", baseURL ?? ""];
  await tela.visit(
    execFileSync(command, ["link", join(corpus, "oasis/examples/online_boutique/main.yaml"), ...flags])
      .toString()
      .trim(),
  );
  await expect(page.locator("[data-node]")).toHaveCount(11);
  // The corpus has only the YAML files of a profile, and not the scripts of its functions.
  await expect(tela.problems).toContainText(["has 6 problems that do not stop this service"]);
  await expect(tela.errors).toHaveCount(0);
});

test("the online boutique drills into its microservice, and flattens to 44 nodes", async ({ tela, page }) => {
  const supply = () =>
    tela.pick(() => tela.button("Find in a folder…").first().click(), join(corpus, "oasis/profiles"));
  await tela.open(join(corpus, "oasis/examples/online_boutique/main.yaml"));
  await supply();
  await tela.enter("cart");
  await tela.pick(() => tela.option("Add a folder…"), join(corpus, "oasis/examples/substitutions"));
  await tela.enter("cart");
  await supply();
  await expect(tela.shape("The property endpoint › port is mapped to port = 7070")).toBeVisible();
  await tela.press("Control+ArrowUp");
  await tela.push("Flatten");
  await expect(page.locator("[data-node]")).toHaveCount(44);
  await expect(tela.errors.filter({ hasNotText: /targetPort/ })).toHaveCount(0);
});

test("the ETSI package drills into the flavour that its trial value names", async ({ tela }) => {
  await tela.pick(
    () => tela.menu("Open", "Open a copy of a folder…"),
    join(corpus, "tacker/samples/practical_vnf_package"),
  );
  for (const [flavour, node] of [
    ["ha", "RT_extCP"],
    ["scalable", "VDU_2"],
  ]) {
    await tela.press("Escape");
    await tela.fill("selected_flavour", flavour);
    await tela.enter("VNF");
    await expect(tela.node(node)).toBeVisible();
    await expect(tela.shape(`The property flavour_id is mapped to flavour_id = ${flavour}`)).toHaveCount(1);
    await tela.push("Node.yaml");
  }
});

test("WordPress is skipped when its DBMS fails, and says why", async ({ tela }) => {
  const data = join(corpus, "tosca-parser/samples/tests/data");
  await tela.open([join(data, "tosca_single_instance_wordpress.yaml"), join(data, "custom_types/wordpress.yaml")]);
  await tela.push("Rehearse");
  await tela.mark("mysql_dbms", "Failing");
  await tela.select("wordpress");
  await expect(tela.why).toHaveText([
    "wordpress is skipped, because it depends on mysql_database, which was skipped.",
    "mysql_database is skipped, because it depends on mysql_dbms, which failed.",
    "mysql_dbms fails, because it is set to fail.",
  ]);
  await expect(tela.shape("webserver: applied")).toBeVisible();
});

test("repair a vendor's package", async ({ tela, page }) => {
  const root = join(corpus, "tacker/samples/practical_vnf_package");
  const paths = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const files = Object.fromEntries(paths.map((path) => [relative(root, path), readFileSync(path)]));
  const flavour = "Definitions/df_ha.yaml";
  const planted = String(files[flavour]).replace("virtual_binding: VDU_1", "virtual_binding: VUD_1");
  await tela.open({ "vnf.zip": zip({ ...files, [flavour]: planted }) });

  await tela.errors.filter({ hasText: "VUD_1" }).getByRole("button", { name: "Change to VDU_1" }).click();
  // The package departs from ETSI's types in several ways, all of which Tacker lets pass.
  await expect(tela.errors).toHaveCount(0);
  await expect(tela.problems.filter({ hasText: "VDU_AntiAffinityGroup needs the property description" })).toHaveCount(
    2,
  );
  await expect(tela.problems.filter({ hasText: "but this is an empty list" })).toHaveCount(2);

  await tela.enter("VNF");
  await tela.option(flavour);
  await tela.select("VDU_0");
  await tela.fill("virtual_compute virtual_memory virtual_mem_size", "2048");
  const exported = unzip(await tela.exported("as a CSAR"));
  const before = planted.split("\n");
  const changed = String(exported[flavour])
    .split("\n")
    .filter((line, index) => line !== before[index]);
  expect(changed.map((line) => line.trim())).toEqual(["virtual_mem_size: 2048 MB", "- virtual_binding: VDU_1"]);
  const repaired = Buffer.from(String(files[flavour]).replace("512 MB", "2048 MB"));
  const withoutLayout = Object.entries(exported).filter(([path]) => !path.endsWith(".layout.yaml"));
  expect(Object.fromEntries(withoutLayout)).toEqual({ ...files, [flavour]: repaired });
  await expect(page.getByRole("alert")).toHaveCount(0);
});

for (const flavour of ["df_ha", "df_scalable"]) {
  test(`after Fit on a laptop, the names in the Tacker flavour ${flavour} can be read`, async ({ tela, page }) => {
    await page.setViewportSize({ width: 1366, height: 768 });
    const folder = join(corpus, "tacker/samples/practical_vnf_package");
    await tela.open(join(folder, `Definitions/${flavour}.yaml`));
    await tela.pick(() => tela.problems.getByRole("button", { name: "Find in a folder…" }).first().click(), folder);
    for (const view of ["Fit", "Nest"]) {
      await tela.push(view);
      const pixels = await page
        .locator("[data-node] .title")
        .evaluateAll((titles: SVGTextElement[]) =>
          titles.map((title) => Number.parseFloat(getComputedStyle(title).fontSize) * (title.getScreenCTM()?.a ?? 0)),
        );
      expect(pixels.length).toBeGreaterThan(9);
      pixels.sort((a, b) => a - b);
      expect(pixels[0], view).toBeGreaterThanOrEqual(8);
      expect(pixels[pixels.length >> 1], view).toBeGreaterThanOrEqual(10);
    }
  });
}
