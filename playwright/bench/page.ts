// Prints the page's figures and React Flow's as rows of a table. scripts/bench runs it, with a folder of inputs.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { type Browser, chromium, type Locator } from "@playwright/test";
import sirv from "sirv";
import { Designer } from "../designer.ts";
import { firstVisitSizes, total } from "../first-visit.ts";
import { largeBinary, manyEdits } from "./memory.ts";
import { PeerPage } from "./peer-page.ts";
import { frameTime, keystrokeTimes, median, openingTime, workerTimes } from "./probes.ts";

type Measurement = () => Promise<number>;

const inputs = process.argv[2] ?? "";
const read = (name: string): string => readFileSync(join(inputs, name), "utf8");
const row = (label: string, value: number, unit = "ms"): void =>
  console.log(`| ${label} | ${value.toFixed(1)} ${unit} |`);
const server = createServer(sirv("dist", { dev: true })).listen(0, "localhost");
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
// At 60 frames a second, all that is fast enough would take the same time.
const unbridled = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-frame-rate-limit", "--disable-gpu-vsync"],
});
const address = `http://localhost:${(server.address() as AddressInfo).port}/`;
const KEYS = Array.from({ length: 21 }, (_, index) => (index % 2 === 0 ? "y" : "Backspace"));
const viewport = { width: 1280, height: 720 };

async function fresh(host: Browser): Promise<Designer> {
  const tela = new Designer(await host.newPage({ viewport }));
  await tela.visit(address);
  // The rest of a first visit's download is not to be timed.
  await tela.page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  await tela.page.waitForTimeout(1000);
  return tela;
}

/** The median of each measurement. They take turns, since the speed of a shared machine changes from minute to minute. */
async function sideBySide(label: string, rounds: number, ofTela: Measurement, ofPeer: Measurement): Promise<void> {
  const [tela, peer]: [number[], number[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    tela.push(await ofTela());
    if (!process.env.TELA_ALONE) peer.push(await ofPeer());
  }
  console.log(`| ${label} | Tela ${median(tela).toFixed(1)} ms, React Flow ${median(peer).toFixed(1)} ms |`);
}

async function canvas(): Promise<void> {
  const tela = await fresh(unbridled);
  await openingTime(tela.page, read("5000.yaml"));
  await tela.settle();
  const peer = await PeerPage.like(tela, inputs);

  await sideBySide(
    "Open 5,000 nodes",
    7,
    async () => {
      const { page } = await fresh(browser);
      return openingTime(page, read("5000.yaml")).finally(() => page.close());
    },
    async () => {
      const { page, opening } = await peer.draw(browser);
      await page.close();
      return opening;
    },
  );

  const frames = (target: Locator, gesture: "pan" | "drag", count: number) => async () => {
    await target.page().waitForTimeout(300);
    return frameTime(target, gesture, count);
  };
  const all = await peer.draw(unbridled);
  await sideBySide("Frame while panning, all in view", 1, frames(tela.canvas, "pan", 120), frames(all.pane, "pan", 20));
  await all.page.close();

  await tela.press("Control+k");
  await tela.page.keyboard.type("web_500");
  await tela.press("Enter");
  const near = await peer.draw(unbridled, "web_500");
  const [card, peerCard] = [tela.node("web_500"), near.page.locator("[data-id=web_500]")];
  await sideBySide("Frame while panning at 100%", 11, frames(tela.canvas, "pan", 120), frames(near.pane, "pan", 120));
  await sideBySide("Frame while dragging at 100%", 11, frames(card, "drag", 120), frames(peerCard, "drag", 120));
  await near.page.close();
  await tela.page.close();
}

/** Types in a misspelt name in the first stack, so that all the rest of the file moves and the message changes. */
async function typing(label: string, text: string, profiles?: string): Promise<void> {
  const tela = await fresh(browser);
  await tela.open({ "typed.yaml": text.replace("host: web_0", "host: web_0x") });
  if (profiles) await tela.pick(() => tela.button("Find in a folder…").first().click(), profiles);
  await tela.tab("YAML");
  await tela.errors.filter({ hasText: "web_0x" }).locator(".problem").click();
  await tela.settle();
  await tela.press("ArrowRight");
  const { times, longest } = await keystrokeTimes(tela.page, KEYS);
  row(`Tela: keystroke, ${label}`, median(times));
  console.log(`| Tela: longest task meanwhile | ${longest > 0 ? `${longest} ms` : "under 50 ms"} |`);
  await tela.page.close();
}

/** A key in a type takes a fresh analysis, and one in a template does not. Each changes a misspelt name. */
async function analysis(): Promise<void> {
  const tela = await fresh(browser);
  const text = read("5000.yaml").replace("host: web_0", "host: web_0x");
  await tela.open({ "typed.yaml": text.replace("type: string", "type: string\n        requiredx: true") });
  await tela.tab("YAML");
  const medians: number[] = [];
  for (const name of ["requiredx", "web_0x"]) {
    await tela.errors.filter({ hasText: name }).locator(".problem").click();
    await tela.settle();
    await tela.press("ArrowRight");
    const [worker] = tela.page.workers();
    if (worker) medians.push(median(await workerTimes(worker, KEYS, (key) => tela.press(key))));
  }
  const [afresh = Number.NaN, incremental = Number.NaN] = medians;
  row("Tela: fresh analysis in the worker, 5,000 nodes", afresh);
  row("Tela: analysis after a keystroke in the worker", incremental);
  await tela.page.close();
}

async function awkwardShapes(): Promise<void> {
  for (const shape of ["hub", "dense", "groups"]) {
    const tela = await fresh(browser);
    const start = performance.now();
    await tela.open({ "shape.yaml": read(`${shape}/main.yaml`) });
    row(`Tela: open the shape \`${shape}\``, performance.now() - start);
    await tela.page.close();
  }
}

await canvas();
await awkwardShapes();
await typing("200 nodes", read("200.yaml"));
const profiles = join(process.env.TELA_CORPUS ?? "", "oasis/profiles");
if (existsSync(profiles)) {
  const importing = read("200-2.0.yaml").replace(
    "\n",
    '\nimports: [{ profile: "io.kubernetes:1.35", namespace: k8s }]\n',
  );
  await typing("200 nodes with io.kubernetes:1.35", importing, profiles);
}
await typing("5,000 nodes", read("5000.yaml"));
await analysis();
row("Tela: download for a first visit, after brotli", total(await firstVisitSizes(browser, address)) / 1000, "kB");
await browser.close();
await unbridled.close();
await largeBinary(address, inputs);
await manyEdits(address, inputs);
server.close();

const files = readdirSync("dist", { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
const sizes = files.map((entry) => brotliCompressSync(readFileSync(join(entry.parentPath, entry.name))).length);
row("Tela: all files, after brotli", sizes.reduce((sum, size) => sum + size) / 1000, "kB");
