// Comparing the project with another version, and exporting what a service means.

import { Designer, expect, test } from "./designer";

const header = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
const service = (node: string, cpus: number) => `${header}topology_template:
  node_templates:
    ${node}:
      type: Compute
      capabilities: { host: { properties: { num_cpus: ${cpus} } } }
      interfaces: { Standard: { operations: { create: install.sh } } }
`;

test("a design is compared with a file and with a link, whatever their formatting", async ({ tela, page }) => {
  const [yaml, link] = [await tela.yaml(), await tela.link()];
  await tela.select("storefront");
  await tela.fill("context_root", "/store");
  await tela.push("Compare");
  const restyled = (await tela.yaml()).replace(/^ +/gm, "$&$&").replaceAll("\n", "\r\n").replace(/ # .*/, "");
  await tela.pick(() => tela.menu("Compare with…", "files or an archive"), { "other.yaml": restyled });
  await expect(page.getByRole("heading", { name: "No differences" })).toBeVisible();
  await tela.pick(() => tela.menu("Compare with…", "files or an archive"), {
    "old.yaml": yaml.replace("num_cpus: 2", "num_cpus: 1"),
  });
  await expect(tela.differences).toHaveText([/storefront.*\/shop.*\/store/, /web_vm.*num_cpus.*1.*2/]);
  await tela.menu("Compare with…", "with a link");
  await tela.answer(link);
  await expect(tela.differences).toHaveText([/storefront.*\/store.*\/shop/]);
});

test("a returned link is the newer version, and the two can be swapped", async ({ tela, page, browser }) => {
  const colleague = await Designer.inCleanBrowser(browser, await tela.link());
  await colleague.rename("web_vm", "front_vm");
  await colleague.fill("host num_cpus", "8");
  await colleague.select("balancer");
  await colleague.press("Delete");
  await tela.push("Compare");
  await tela.menu("Compare with…", "with a link");
  await tela.answer(await colleague.link());

  const sides = page.locator(".sides dd");
  await expect(sides).toHaveText(["this project as it is now", "the link to Web shop"]);
  await expect(page.getByRole("listitem", { name: "renamed node front_vm" })).toHaveText(
    /web_vm → front_vm.*num_cpus.*2.*8/,
  );
  await expect(tela.shape("web_vm: renamed")).toBeVisible();
  await expect(tela.shape("balancer: removed")).toBeVisible();
  expect(await tela.nodeNames()).not.toContain("front_vm");

  await tela.push("Swap older and newer");
  await expect(sides).toHaveText(["the link to Web shop", "this project as it is now"]);
  await expect(page.getByRole("listitem", { name: "renamed node web_vm" })).toHaveText(/num_cpus.*8.*2/);
  await expect(tela.shape("balancer: added")).toBeVisible();
});

test("every file of the project is compared, and a row leads to its file", async ({ tela, page }) => {
  await tela.open({ "main.yaml": service("vm", 1), "second.yaml": service("spare", 1), "install.sh": "start\n" });
  await tela.push("Compare");
  await expect(page.getByRole("heading", { name: "No differences" })).toBeVisible();
  await tela.pick(() => tela.menu("Compare with…", "files or an archive"), {
    "main.yaml": service("vm", 1),
    "second.yaml": service("spare", 4),
    "install.sh": "stop\n",
  });
  await expect(tela.differences).toHaveText([/install.sh.*line 1.*stop.*start/, /spare.*num_cpus.*4.*1/]);
  await expect(tela.shape("vm: changed")).toBeVisible();
  await page.getByRole("list", { name: "Differences in second.yaml" }).getByRole("button").first().click();
  await expect(tela.shape("spare: changed")).toBeVisible();
});

test("the resolved service is exported as JSON", async ({ tela }) => {
  await tela.open({ "main.yaml": service("vm", 2) });
  const { vm } = JSON.parse((await tela.exported("Resolved service as JSON")).toString()).nodes;
  expect(vm.type).toBe("tosca.nodes.Compute");
  expect(vm.capabilities.host.properties).toEqual({ num_cpus: 2 });
  expect(vm.capabilities.scalable.properties).toEqual({ min_instances: 1, max_instances: 1 });
});
