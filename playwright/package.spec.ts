// The archive that scripts/package makes, unpacked elsewhere and served by a plain file server.

import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFile, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { test } from "@playwright/test";
import { Designer, expect } from "./designer";

const MEDIA_TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

test("the packaged site does the main job under a sub-path, and the packaged command checks its export", async ({
  page,
  browser,
}, info) => {
  const [packages, root] = [join(info.config.rootDir, "../target/package"), info.outputPath()];
  const folder = join(root, "tools/tela");
  mkdirSync(folder, { recursive: true });
  execFileSync("tar", ["-xzf", join(packages, readdirSync(packages)[0] ?? ""), "-C", folder, "--strip-components=1"]);
  const server = createServer(({ url = "" }, response) => {
    const path = join(root, url.replace(/\/$/, "/index.html"));
    readFile(path, (error, content) =>
      response.writeHead(error ? 404 : 200, { "Content-Type": MEDIA_TYPES[extname(path)] ?? "" }).end(content),
    );
  });
  await new Promise<void>((ready) => server.listen(0, "localhost", ready));

  const tela = new Designer(page);
  await tela.visit(`http://localhost:${(server.address() as AddressInfo).port}/tools/tela/site/`);
  await tela.menu("New", "Empty TOSCA 2.0 project");
  for (const type of ["Compute", "WebServer"]) await tela.push(`Add ${type}`);
  await tela.drag(await tela.optionalPort("web_server", "host"), tela.node("compute"));
  writeFileSync(join(root, "service.yaml"), await tela.yaml());
  const colleague = await Designer.inCleanBrowser(browser, await tela.link());
  await expect(colleague.shape("web_server › host → compute")).toHaveCount(1);
  server.close();

  expect(execFileSync(join(folder, "tela"), ["check", join(root, "service.yaml")]).toString()).toBe("No problems.\n");
  expect(tela.faults).toEqual([]);
});
