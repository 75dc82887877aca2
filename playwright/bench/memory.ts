// The memory of the process that runs the page and its worker. It is read from /proc, and so needs Linux.

import { randomBytes } from "node:crypto";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Browser, chromium } from "@playwright/test";
import { zipSync } from "fflate";
import { Designer } from "../designer.ts";

const BINARY_BYTES = 100_000_000;
const EDITS = 1000;
const SAMPLES = 5;

/** `VmHWM` is the peak of the resident memory, and `VmRSS` its present size. */
async function megabytes(browser: Browser, process: "renderer" | "browser", figure: "VmHWM" | "VmRSS") {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const statuses = processInfo
    .filter(({ type }) => type === process)
    .map(({ id }) => readFileSync(`/proc/${id}/status`, "utf8"));
  // Chromium keeps a spare renderer, which is the smaller one.
  const kilobytes = statuses.map((status) => Number(status.match(`${figure}:\\s*(\\d+)`)?.[1]));
  return Math.round(Math.max(...kilobytes) / 1024);
}

async function inNewBrowser(address: string, measure: (tela: Designer, browser: Browser) => Promise<void>) {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  const tela = new Designer(await browser.newPage());
  await tela.visit(address);
  await measure(tela, browser);
  await browser.close();
}

/** Opens a CSAR with a binary that does not compress, and exports it again. */
export async function largeBinary(address: string, inputs: string): Promise<void> {
  const archive = join(inputs, "binary.csar");
  const files = { "main.yaml": readFileSync(join(inputs, "200.yaml")), "disk.img": randomBytes(BINARY_BYTES) };
  writeFileSync(archive, zipSync(files, { level: 1 }));
  await inNewBrowser(address, async (tela, browser) => {
    const peaks = async (label: string) => {
      const [page, main] = [
        await megabytes(browser, "renderer", "VmHWM"),
        await megabytes(browser, "browser", "VmHWM"),
      ];
      console.log(`| Tela: peak memory ${label} | ${page} MB; the browser's main process ${main} MB |`);
    };
    await peaks("with the example");
    await tela.open([archive]);
    await peaks("after opening a 100 MB binary");
    // Compressing takes longer than `Designer` waits for anything.
    const download = tela.page.waitForEvent("download", { timeout: 120_000 });
    await tela.button("Export").click();
    await tela.page.getByRole("menuitem", { name: "as a CSAR" }).click();
    const exported = statSync(await (await download).path());
    if (exported.size < BINARY_BYTES) throw new Error("the export lacks the binary");
    await peaks("after exporting it");
  });
}

/** Each edit sets a property in the inspector, and is analysed, drawn and saved. */
export async function manyEdits(address: string, inputs: string): Promise<void> {
  await inNewBrowser(address, async (tela, browser) => {
    await tela.open([join(inputs, "200.yaml")]);
    await tela.press("Control+k");
    await tela.page.keyboard.type("db_7");
    await tela.press("Enter");
    const session = await tela.page.context().newCDPSession(tela.page);
    const samples: number[] = [];
    for (let edit = 1; edit <= EDITS; edit++) {
      await tela.field("port").first().fill(`${edit}`);
      await tela.page.keyboard.press("Enter");
      await tela.page.locator(".shell[aria-busy=false]").waitFor();
      if (edit % (EDITS / SAMPLES) === 0) {
        await session.send("HeapProfiler.collectGarbage");
        samples.push(await megabytes(browser, "renderer", "VmRSS"));
      }
    }
    if (!(await tela.yaml()).includes(`port: ${EDITS}\n`)) throw new Error("the edits were not made");
    console.log(`| Tela: memory after each ${EDITS / SAMPLES} of 1,000 edits | ${samples.join(", ")} MB |`);
  });
}
